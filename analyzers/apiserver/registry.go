package apiserver

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	jobutil "k8s.io/kubernetes/pkg/api/job"
	volumeutil "k8s.io/kubernetes/pkg/api/persistentvolume"
	claimutil "k8s.io/kubernetes/pkg/api/persistentvolumeclaim"
	podutil "k8s.io/kubernetes/pkg/api/pod"
	"k8s.io/kubernetes/pkg/apis/apps"
	appsvalidation "k8s.io/kubernetes/pkg/apis/apps/validation"
	"k8s.io/kubernetes/pkg/apis/batch"
	batchvalidation "k8s.io/kubernetes/pkg/apis/batch/validation"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/apis/core/validation"
)

// steps stands in for a strategy whose package would link the server's storage, with some 470 packages.
type steps[T runtime.Object] struct {
	// prepare, if set, runs before either validation. old is nil on create.
	prepare func(object, old T)
	create  func(object T) field.ErrorList
	update  func(object, old T) field.ErrorList
}

func (s steps[T]) PrepareForCreate(ctx context.Context, object runtime.Object) {
	var none T
	s.PrepareForUpdate(ctx, object, none)
}

func (s steps[T]) PrepareForUpdate(_ context.Context, object, old runtime.Object) {
	if s.prepare != nil {
		s.prepare(object.(T), old.(T))
	}
}

func (s steps[T]) Validate(_ context.Context, object runtime.Object) field.ErrorList {
	return s.create(object.(T))
}

func (s steps[T]) ValidateUpdate(_ context.Context, object, old runtime.Object) field.ErrorList {
	return s.update(object.(T), old.(T))
}

func configMapSteps() strategy {
	return steps[*core.ConfigMap]{create: validation.ValidateConfigMap, update: validation.ValidateConfigMapUpdate}
}

func secretSteps() strategy {
	return steps[*core.Secret]{create: validation.ValidateSecret, update: validation.ValidateSecretUpdate}
}

func accountSteps() strategy {
	return steps[*core.ServiceAccount]{create: validation.ValidateServiceAccount, update: validation.ValidateServiceAccountUpdate}
}

func endpointsSteps() strategy {
	return steps[*core.Endpoints]{create: validation.ValidateEndpointsCreate, update: validation.ValidateEndpointsUpdate}
}

func namespaceSteps() strategy {
	return steps[*core.Namespace]{create: validation.ValidateNamespace, update: validation.ValidateNamespaceUpdate}
}

func volumeSteps() strategy {
	return steps[*core.PersistentVolume]{
		prepare: func(v, _ *core.PersistentVolume) { volumeutil.DropDisabledSpecFields(&v.Spec, nil) },
		create: func(v *core.PersistentVolume) field.ErrorList {
			return validation.ValidatePersistentVolume(v, validation.ValidationOptionsForPersistentVolume(v, nil))
		},
		update: func(v, old *core.PersistentVolume) field.ErrorList {
			return validation.ValidatePersistentVolumeUpdate(v, old, validation.ValidationOptionsForPersistentVolume(v, old))
		},
	}
}

func claimSteps() strategy {
	return steps[*core.PersistentVolumeClaim]{
		prepare: func(c, old *core.PersistentVolumeClaim) {
			claimutil.DropDisabledFields(&c.Spec, nil)
			claimutil.EnforceDataSourceBackwardsCompatibility(&c.Spec, nil)
			claimutil.NormalizeDataSources(&c.Spec)
			if old != nil {
				// By the time of an upgrade the claim is bound, to a volume that is as large as it asked for.
				old.Status = core.PersistentVolumeClaimStatus{Phase: core.ClaimBound, Capacity: old.Spec.Resources.Requests}
				c.Status = old.Status
			}
		},
		create: func(c *core.PersistentVolumeClaim) field.ErrorList {
			return validation.ValidatePersistentVolumeClaim(c, validation.ValidationOptionsForPersistentVolumeClaim(c, nil))
		},
		update: func(c, old *core.PersistentVolumeClaim) field.ErrorList {
			return validation.ValidatePersistentVolumeClaimUpdate(c, old, validation.ValidationOptionsForPersistentVolumeClaim(c, old))
		},
	}
}

func podSteps() strategy {
	options := func(p *core.Pod) validation.PodValidationOptions {
		options := podutil.GetValidationOptionsFromPodSpecAndMeta(&p.Spec, nil, &p.ObjectMeta, nil)
		options.ResourceIsPod = true
		return options
	}
	return steps[*core.Pod]{
		prepare: func(p, _ *core.Pod) {
			podutil.DropDisabledPodFields(p, nil)
			podutil.DefaultPodLevelResources(p)
		},
		create: func(p *core.Pod) field.ErrorList { return validation.ValidatePodCreate(p, options(p)) },
		update: func(p, old *core.Pod) field.ErrorList { return validation.ValidatePodUpdate(p, old, options(p)) },
	}
}

func controllerSteps() strategy {
	return steps[*core.ReplicationController]{
		prepare: func(c, _ *core.ReplicationController) { podutil.DropDisabledTemplateFields(c.Spec.Template, nil) },
		create: func(c *core.ReplicationController) field.ErrorList {
			return validation.ValidateReplicationController(c, podutil.GetValidationOptionsFromPodTemplate(c.Spec.Template, nil))
		},
		update: func(c, old *core.ReplicationController) field.ErrorList {
			return validation.ValidateReplicationControllerUpdate(c, old, podutil.GetValidationOptionsFromPodTemplate(c.Spec.Template, old.Spec.Template))
		},
	}
}

func replicaSetSteps() strategy {
	return steps[*apps.ReplicaSet]{
		prepare: func(s, _ *apps.ReplicaSet) { podutil.DropDisabledTemplateFields(&s.Spec.Template, nil) },
		create: func(s *apps.ReplicaSet) field.ErrorList {
			return appsvalidation.ValidateReplicaSet(s, podutil.GetValidationOptionsFromPodTemplate(&s.Spec.Template, nil))
		},
		update: func(s, old *apps.ReplicaSet) field.ErrorList {
			return appsvalidation.ValidateReplicaSetUpdate(s, old, podutil.GetValidationOptionsFromPodTemplate(&s.Spec.Template, &old.Spec.Template))
		},
	}
}

func jobSteps() strategy {
	options := func(j *batch.Job) batchvalidation.JobValidationOptions {
		return batchvalidation.JobValidationOptions{
			PodValidationOptions: podutil.GetValidationOptionsFromPodTemplate(&j.Spec.Template, nil), RequirePrefixedLabels: true,
		}
	}
	return steps[*batch.Job]{
		prepare: func(j, _ *batch.Job) {
			selectOwnPods(j)
			jobutil.DropDisabledFields(&j.Spec, nil)
			podutil.DropDisabledTemplateFields(&j.Spec.Template, nil)
		},
		create: func(j *batch.Job) field.ErrorList { return batchvalidation.ValidateJobCreate(j, options(j)) },
		update: func(j, old *batch.Job) field.ErrorList {
			o := options(j)
			o.AllowMutableSchedulingDirectives = old.Spec.Suspend != nil && *old.Spec.Suspend
			o.AllowMutablePodResources = o.AllowMutableSchedulingDirectives
			return batchvalidation.ValidateJobUpdate(j, old, o)
		},
	}
}

// selectOwnPods gives a Job the selector and the labels that tie its pods to it, unless it has a manual selector.
func selectOwnPods(j *batch.Job) {
	if j.Spec.ManualSelector != nil && *j.Spec.ManualSelector {
		return
	}
	for key, value := range map[string]string{
		batch.JobNameLabel: j.Name, batch.LegacyJobNameLabel: j.Name, batch.ControllerUidLabel: uid, batch.LegacyControllerUidLabel: uid,
	} {
		if !metav1.HasLabel(j.Spec.Template.ObjectMeta, key) {
			metav1.SetMetaDataLabel(&j.Spec.Template.ObjectMeta, key, value)
		}
	}
	if j.Spec.Selector == nil {
		j.Spec.Selector = &metav1.LabelSelector{}
	}
	if j.Spec.Selector.MatchLabels[batch.ControllerUidLabel] == "" {
		metav1.AddLabelToSelector(j.Spec.Selector, batch.ControllerUidLabel, uid)
	}
}
