package kubetypes

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Words returns the only texts that a field of the type takes, or nil if they are not known. The empty text is left out.
func (t *Type) Words() []string {
	switch t.Name {
	case "PullPolicy":
		return texts(corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
	case "ServiceType":
		return texts(corev1.ServiceTypeClusterIP, corev1.ServiceTypeExternalName, corev1.ServiceTypeLoadBalancer, corev1.ServiceTypeNodePort)
	case "Protocol":
		return texts(corev1.ProtocolSCTP, corev1.ProtocolTCP, corev1.ProtocolUDP)
	case "ServiceAffinity":
		return texts(corev1.ServiceAffinityClientIP, corev1.ServiceAffinityNone)
	case "ServiceExternalTrafficPolicy":
		return texts(corev1.ServiceExternalTrafficPolicyCluster, corev1.ServiceExternalTrafficPolicyLocal)
	case "ServiceInternalTrafficPolicy":
		return texts(corev1.ServiceInternalTrafficPolicyCluster, corev1.ServiceInternalTrafficPolicyLocal)
	case "IPFamilyPolicy":
		return texts(corev1.IPFamilyPolicyPreferDualStack, corev1.IPFamilyPolicyRequireDualStack, corev1.IPFamilyPolicySingleStack)
	case "DNSPolicy":
		return texts(corev1.DNSClusterFirst, corev1.DNSClusterFirstWithHostNet, corev1.DNSDefault, corev1.DNSNone)
	case "RestartPolicy":
		return texts(corev1.RestartPolicyAlways, corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure)
	case "TolerationOperator":
		return texts(corev1.TolerationOpEqual, corev1.TolerationOpExists, corev1.TolerationOpGt, corev1.TolerationOpLt)
	case "TaintEffect":
		return texts(corev1.TaintEffectNoExecute, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule)
	case "NodeSelectorOperator":
		return texts(corev1.NodeSelectorOpDoesNotExist, corev1.NodeSelectorOpExists, corev1.NodeSelectorOpGt, corev1.NodeSelectorOpIn, corev1.NodeSelectorOpLt, corev1.NodeSelectorOpNotIn)
	case "LabelSelectorOperator":
		return texts(metav1.LabelSelectorOpDoesNotExist, metav1.LabelSelectorOpExists, metav1.LabelSelectorOpIn, metav1.LabelSelectorOpNotIn)
	case "UnsatisfiableConstraintAction":
		return texts(corev1.DoNotSchedule, corev1.ScheduleAnyway)
	case "PersistentVolumeAccessMode":
		return texts(corev1.ReadOnlyMany, corev1.ReadWriteMany, corev1.ReadWriteOnce, corev1.ReadWriteOncePod)
	case "SeccompProfileType":
		return texts(corev1.SeccompProfileTypeLocalhost, corev1.SeccompProfileTypeRuntimeDefault, corev1.SeccompProfileTypeUnconfined)
	case "URIScheme":
		return texts(corev1.URISchemeHTTP, corev1.URISchemeHTTPS)
	case "DeploymentStrategyType":
		return texts(appsv1.RecreateDeploymentStrategyType, appsv1.RollingUpdateDeploymentStrategyType)
	case "PodManagementPolicyType":
		return texts(appsv1.OrderedReadyPodManagement, appsv1.ParallelPodManagement)
	case "ConcurrencyPolicy":
		return texts(batchv1.AllowConcurrent, batchv1.ForbidConcurrent, batchv1.ReplaceConcurrent)
	case "PathType":
		return texts(networkingv1.PathTypeExact, networkingv1.PathTypeImplementationSpecific, networkingv1.PathTypePrefix)
	}
	return nil
}

func texts[T ~string](words ...T) []string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = string(word)
	}
	return plain
}
