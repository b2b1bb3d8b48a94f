package apiserver

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	serviceutil "k8s.io/kubernetes/pkg/api/service"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/apis/core/validation"
)

// The node ports that a cluster hands out, unless it runs with --service-node-port-range.
const firstNodePort, lastNodePort = 30000, 32767

// allocatedIP stands for the address that a cluster gives to a Service.
const allocatedIP = "10.96.0.100"

func serviceSteps() strategy {
	return steps[*core.Service]{
		prepare: func(s, old *core.Service) {
			if old != nil {
				dropWithType(s, old)
			}
			allocate(s, old)
		},
		create: func(s *core.Service) field.ErrorList {
			return append(validation.ValidateServiceCreate(s), checkAllocation(s)...)
		},
		update: validation.ValidateServiceUpdate,
	}
}

// allocate does what the server's allocators do for the fields that validation reads.
func allocate(s, old *core.Service) {
	spec := &s.Spec
	if spec.ClusterIP == "" && len(spec.ClusterIPs) == 0 && spec.Type != core.ServiceTypeExternalName {
		switch {
		case old != nil && old.Spec.ClusterIP != "":
			spec.ClusterIP = old.Spec.ClusterIP
		case len(spec.IPFamilies) > 0 && spec.IPFamilies[0] == core.IPv6Protocol:
			spec.ClusterIP = "fd00::100"
		default:
			spec.ClusterIP = allocatedIP
		}
	}
	if spec.ClusterIP != "" && (len(spec.ClusterIPs) == 0 || old != nil && slices.Equal(spec.ClusterIPs, old.Spec.ClusterIPs)) {
		spec.ClusterIPs = []string{spec.ClusterIP}
	}
	if serviceutil.NeedsHealthCheck(s) && spec.HealthCheckNodePort == 0 {
		spec.HealthCheckNodePort = lastNodePort
		if old != nil && old.Spec.HealthCheckNodePort != 0 {
			spec.HealthCheckNodePort = old.Spec.HealthCheckNodePort
		}
	}
}

// dropWithType clears the fields that an update leaves as they were, and that its new type does not take.
func dropWithType(s, old *core.Service) {
	spec, was := &s.Spec, &old.Spec
	if spec.Type == core.ServiceTypeExternalName && spec.ClusterIP == was.ClusterIP || spec.ClusterIP == "" {
		spec.ClusterIP, spec.ClusterIPs = "", nil
	}
	if spec.Type == core.ServiceTypeExternalName && was.Type != spec.Type {
		spec.IPFamilies, spec.IPFamilyPolicy = nil, nil
	}
	if spec.Type != core.ServiceTypeLoadBalancer && was.Type == core.ServiceTypeLoadBalancer {
		spec.AllocateLoadBalancerNodePorts, spec.LoadBalancerClass = nil, nil
	}
	if !serviceutil.NeedsHealthCheck(s) && spec.HealthCheckNodePort == was.HealthCheckNodePort {
		spec.HealthCheckNodePort = 0
	}
	if !serviceutil.ExternallyAccessible(s) && spec.ExternalTrafficPolicy == was.ExternalTrafficPolicy {
		spec.ExternalTrafficPolicy = ""
	}
}

// checkAllocation returns what the allocators refuse on a cluster with the usual settings.
func checkAllocation(s *core.Service) field.ErrorList {
	var errs field.ErrorList
	spec := field.NewPath("spec")
	for i, port := range s.Spec.Ports {
		isAllocated := port.NodePort != 0 && (s.Spec.Type == core.ServiceTypeNodePort || s.Spec.Type == core.ServiceTypeLoadBalancer)
		if isAllocated && (port.NodePort < firstNodePort || port.NodePort > lastNodePort) {
			detail := fmt.Sprintf("must be between %d and %d, unless the cluster has a range of its own", firstNodePort, lastNodePort)
			errs = append(errs, field.Invalid(spec.Child("ports").Index(i).Child("nodePort"), port.NodePort, detail))
		}
	}
	if policy := s.Spec.IPFamilyPolicy; len(s.Spec.IPFamilies) == 2 && (policy != nil && *policy == core.IPFamilyPolicySingleStack ||
		policy == nil && (s.Spec.ClusterIP != core.ClusterIPNone || len(s.Spec.Selector) > 0)) {
		errs = append(errs, field.Invalid(spec.Child("ipFamilyPolicy"), policy, "must be RequireDualStack or PreferDualStack for two IP families"))
	}
	return errs
}
