package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	names "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/autoscaling"
	"k8s.io/kubernetes/pkg/apis/core"
)

// The linked validation is that of one version. These are the minor versions
// from which a cluster with the default feature gates does as that one does.
const (
	relaxedEnvNames     = 32 // RelaxedEnvironmentVariableValidation
	preferSameZone      = 34 // PreferSameTrafficDistribution
	strictScaleTarget   = 34 // the apiVersion of an autoscaler's target
	relaxedServiceNames = 36 // RelaxedServiceNameValidation
	strictAddresses     = 36 // StrictIPCIDRValidation
	scaleToZero         = 37 // HPAScaleToZero
)

// stricterBefore returns what an older cluster refuses and the linked validation takes.
func (r *request) stricterBefore(object runtime.Object) field.ErrorList {
	var errs field.ErrorList
	spec := field.NewPath("spec")
	switch object := object.(type) {
	case *core.Service:
		if r.Minor < relaxedServiceNames && object.Name != "" {
			errs = invalid(errs, field.NewPath("metadata", "name"), object.Name, names.IsDNS1035Label(object.Name))
		}
		if to := object.Spec.TrafficDistribution; r.Minor < preferSameZone && to != nil && *to != core.ServiceTrafficDistributionPreferClose {
			errs = append(errs, field.NotSupported(spec.Child("trafficDistribution"), *to, []string{core.ServiceTrafficDistributionPreferClose}))
		}
	case *autoscaling.HorizontalPodAutoscaler:
		if least := object.Spec.MinReplicas; r.Minor < scaleToZero && least != nil && *least == 0 {
			errs = append(errs, field.Invalid(spec.Child("minReplicas"), *least, "must be greater than or equal to 1"))
		}
	}
	if r.Minor < relaxedEnvNames {
		errs = checkEnvNames(errs, nil, r.t.Name, r.object)
	}
	return errs
}

// checkEnvNames checks the names in the env of every container below a value, which stands under a key.
func checkEnvNames(errs field.ErrorList, at Path, key string, value any) field.ErrorList {
	for path, part := range parts(at, value) {
		if name, _ := At(part, Path{}.Key("name")); key != "env" {
			errs = checkEnvNames(errs, path, path[len(path)-1].Key, part)
		} else if text, _ := name.(string); text != "" {
			errs = invalid(errs, field.NewPath(path.String(), "name"), text, names.IsEnvVarName(text))
		}
	}
	return errs
}

func invalid(errs field.ErrorList, path *field.Path, value string, details []string) field.ErrorList {
	for _, detail := range details {
		errs = append(errs, field.Invalid(path, value, detail))
	}
	return errs
}

// checkedSince returns the minor version that first gives an error, or 0 if all do.
func checkedSince(err *field.Error) int {
	says := func(words string) bool { return strings.Contains(err.Detail, words) }
	switch {
	case err.Field == "spec.scaleTargetRef.apiVersion":
		return strictScaleTarget
	case slices.ContainsFunc([]string{"leading 0s", "IPv4-mapped", "bits set beyond the prefix length"}, says):
		return strictAddresses
	}
	return 0
}
