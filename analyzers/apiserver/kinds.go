package apiserver

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/validate"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/apis/apps"
	appsv1 "k8s.io/kubernetes/pkg/apis/apps/v1"
	"k8s.io/kubernetes/pkg/apis/autoscaling"
	autoscalingv1 "k8s.io/kubernetes/pkg/apis/autoscaling/v1"
	autoscalingv2 "k8s.io/kubernetes/pkg/apis/autoscaling/v2"
	"k8s.io/kubernetes/pkg/apis/batch"
	batchv1 "k8s.io/kubernetes/pkg/apis/batch/v1"
	"k8s.io/kubernetes/pkg/apis/core"
	corev1 "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/pkg/apis/networking"
	networkingv1 "k8s.io/kubernetes/pkg/apis/networking/v1"
	"k8s.io/kubernetes/pkg/apis/policy"
	policyv1 "k8s.io/kubernetes/pkg/apis/policy/v1"
	"k8s.io/kubernetes/pkg/apis/rbac"
	rbacv1 "k8s.io/kubernetes/pkg/apis/rbac/v1"
	"k8s.io/kubernetes/pkg/apis/scheduling"
	schedulingv1 "k8s.io/kubernetes/pkg/apis/scheduling/v1"
	"k8s.io/kubernetes/pkg/apis/storage"
	storagev1 "k8s.io/kubernetes/pkg/apis/storage/v1"
	"k8s.io/kubernetes/pkg/capabilities"
	"k8s.io/kubernetes/pkg/registry/apps/daemonset"
	"k8s.io/kubernetes/pkg/registry/apps/deployment"
	"k8s.io/kubernetes/pkg/registry/apps/statefulset"
	"k8s.io/kubernetes/pkg/registry/autoscaling/horizontalpodautoscaler"
	"k8s.io/kubernetes/pkg/registry/batch/cronjob"
	"k8s.io/kubernetes/pkg/registry/core/limitrange"
	"k8s.io/kubernetes/pkg/registry/core/resourcequota"
	"k8s.io/kubernetes/pkg/registry/networking/ingress"
	"k8s.io/kubernetes/pkg/registry/networking/ingressclass"
	"k8s.io/kubernetes/pkg/registry/networking/networkpolicy"
	"k8s.io/kubernetes/pkg/registry/policy/poddisruptionbudget"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrole"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrolebinding"
	"k8s.io/kubernetes/pkg/registry/rbac/role"
	"k8s.io/kubernetes/pkg/registry/rbac/rolebinding"
	"k8s.io/kubernetes/pkg/registry/scheduling/priorityclass"
	"k8s.io/kubernetes/pkg/registry/storage/storageclass"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// strategy is what the server's registry does with the objects of one kind, in their internal form.
type strategy interface {
	PrepareForCreate(ctx context.Context, object runtime.Object)
	Validate(ctx context.Context, object runtime.Object) field.ErrorList
	PrepareForUpdate(ctx context.Context, object, old runtime.Object)
	ValidateUpdate(ctx context.Context, object, old runtime.Object) field.ErrorList
}

type kindID struct{ apiVersion, kind string }

// linkedKind is a kind whose validation is linked in.
type linkedKind struct {
	strategy
	version    schema.GroupVersion
	namespaced bool
	// scheme has the defaults, the conversions and the generated validation of the kind's version.
	scheme func() *runtime.Scheme
}

// linkedKinds returns the kinds that are validated in full. The scheme of a version is built when
// one of its kinds first appears, which is why the packages named install are not imported.
var linkedKinds = sync.OnceValue(func() map[kindID]*linkedKind {
	// Nearly every cluster runs with --allow-privileged.
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})
	kinds := map[kindID]*linkedKind{}
	add := func(version schema.GroupVersion, internal, external func(*runtime.Scheme) error, strategies map[string]strategy) {
		scheme := sync.OnceValue(func() *runtime.Scheme {
			s := runtime.NewScheme()
			utilruntime.Must(internal(s))
			utilruntime.Must(external(s))
			return s
		})
		for kind, s := range strategies {
			kinds[kindID{version.String(), kind}] = &linkedKind{s, version, !kubetypes.ClusterScoped(version.String(), kind), scheme}
		}
	}
	add(corev1.SchemeGroupVersion, core.AddToScheme, corev1.AddToScheme, map[string]strategy{
		"ConfigMap": configMapSteps(), "Endpoints": endpointsSteps(), "LimitRange": limitrange.Strategy, "Namespace": namespaceSteps(),
		"PersistentVolume": volumeSteps(), "PersistentVolumeClaim": claimSteps(), "Pod": podSteps(), "ReplicationController": controllerSteps(),
		"ResourceQuota": resourcequota.Strategy, "Secret": secretSteps(), "Service": serviceSteps(), "ServiceAccount": accountSteps(),
	})
	add(appsv1.SchemeGroupVersion, apps.AddToScheme, appsv1.AddToScheme, map[string]strategy{
		"DaemonSet": daemonset.Strategy, "Deployment": deployment.Strategy, "ReplicaSet": replicaSetSteps(), "StatefulSet": statefulset.Strategy,
	})
	add(batchv1.SchemeGroupVersion, batch.AddToScheme, batchv1.AddToScheme, map[string]strategy{"CronJob": cronjob.Strategy, "Job": jobSteps()})
	add(networkingv1.SchemeGroupVersion, networking.AddToScheme, networkingv1.AddToScheme, map[string]strategy{
		"Ingress": ingress.Strategy, "IngressClass": ingressclass.Strategy, "NetworkPolicy": networkpolicy.Strategy,
	})
	add(rbacv1.SchemeGroupVersion, rbac.AddToScheme, rbacv1.AddToScheme, map[string]strategy{
		"ClusterRole": clusterrole.Strategy, "ClusterRoleBinding": clusterrolebinding.Strategy, "Role": role.Strategy, "RoleBinding": rolebinding.Strategy,
	})
	autoscalers := map[string]strategy{"HorizontalPodAutoscaler": horizontalpodautoscaler.Strategy}
	add(autoscalingv1.SchemeGroupVersion, autoscaling.AddToScheme, autoscalingv1.AddToScheme, autoscalers)
	add(autoscalingv2.SchemeGroupVersion, autoscaling.AddToScheme, autoscalingv2.AddToScheme, autoscalers)
	add(policyv1.SchemeGroupVersion, policy.AddToScheme, policyv1.AddToScheme, map[string]strategy{"PodDisruptionBudget": poddisruptionbudget.Strategy})
	add(schedulingv1.SchemeGroupVersion, scheduling.AddToScheme, schedulingv1.AddToScheme, map[string]strategy{"PriorityClass": priorityclass.Strategy})
	add(storagev1.SchemeGroupVersion, storage.AddToScheme, storagev1.AddToScheme, map[string]strategy{"StorageClass": storageclass.Strategy})
	return kinds
})

// internal fills in the defaults of the request's object, and returns it in the form that validation reads.
func (r *request) internal(k *linkedKind) (runtime.Object, error) {
	typed := r.typed.(runtime.Object)
	k.scheme().Default(typed)
	object, err := k.scheme().UnsafeConvertToVersion(typed, runtime.InternalGroupVersioner)
	if err != nil {
		r.refuse(Refusal{Cause: Invalid, Reason: err.Error(), Message: err.Error()})
		return nil, err
	}
	metadata, err := meta.Accessor(object)
	if err == nil {
		r.fillMetadata(metadata, k.namespaced)
	}
	return object, err
}

func (k *linkedKind) create(object runtime.Object) field.ErrorList {
	ctx := context.Background()
	k.PrepareForCreate(ctx, object)
	errs := k.Validate(ctx, object)
	// The other strategies check the metadata themselves, and more strictly.
	if metadata, err := meta.Accessor(object); err == nil && k.version.Group == policy.GroupName {
		errs = append(errs, metavalidation.ValidateObjectMetaAccessor(metadata, k.namespaced, isPathSegment, field.NewPath("metadata"))...)
	}
	return append(errs, k.generated(ctx, object, nil)...)
}

func (k *linkedKind) update(object, old runtime.Object) field.ErrorList {
	ctx := context.Background()
	k.PrepareForUpdate(ctx, object, old)
	return append(k.ValidateUpdate(ctx, object, old), k.generated(ctx, object, old)...)
}

// generated runs the validation that is generated from the tags of the API's types. old is nil on create.
func (k *linkedKind) generated(ctx context.Context, object, old runtime.Object) field.ErrorList {
	var options map[string]bool
	if s, ok := k.strategy.(rest.DeclarativeValidationStrategy); ok {
		options = s.DeclarativeValidationConfig(ctx, object, old).Options
	}
	typed, err := k.scheme().UnsafeConvertToVersion(object, k.version)
	if err != nil {
		return nil
	}
	var errs field.ErrorList
	if old == nil {
		errs = k.scheme().Validate(ctx, options, typed)
	} else if before, err := k.scheme().UnsafeConvertToVersion(old, k.version); err == nil {
		errs = k.scheme().ValidateUpdate(ctx, options, typed, before)
	}
	// An internal error says that a tag rests on a feature gate which only the unlinked strategy would name.
	return validate.FilterEnforcedDeclarativeErrors(ctx, errs, true).Filter(field.NewErrorTypeMatcher(field.ErrorTypeInternal))
}

func isPathSegment(name string, _ bool) []string { return content.IsPathSegmentName(name) }

// Prepare builds ahead of time what nearly every chart needs.
func Prepare() {
	linkedKinds()[kindID{"v1", "Service"}].scheme()
	linkedKinds()[kindID{"apps/v1", "Deployment"}].scheme()
}
