# Helm 3's form of the file, which Helm 4 also reads.
name: chartlint
version: 0.1.0
usage: check every branch of a chart's templates
description: A type checker for Helm charts. It follows every branch and reports at the template's own line.
command: $HELM_PLUGIN_DIR/bin/chartlint
hooks:
  install: &build go build -C "$HELM_PLUGIN_DIR" -o bin/ ./cmd/chartlint
  update: *build
