apiVersion: v2
name: shop
description: A chart that helm lint passes, with two faults behind switches
version: 0.1.0
