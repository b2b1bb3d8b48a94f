package apiserver

import (
	"slices"
	"strings"

	admission "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Kubernetes' validation of webhooks would bring nearly 400 more packages with it, for the sake of
// their CEL expressions. So these are its checks of the fields that charts write, and no others.

const maxWebhookSeconds = 30

func hasWebhooks(apiVersion, kind string) bool {
	return apiVersion == admission.SchemeGroupVersion.String() && strings.HasSuffix(kind, "WebhookConfiguration")
}

// validateWebhooks checks the webhooks of a configuration. Of any other object it says nothing.
func validateWebhooks(object any) field.ErrorList {
	var hooks []admission.ValidatingWebhook
	switch object := object.(type) {
	case *admission.ValidatingWebhookConfiguration:
		hooks = object.Webhooks
	case *admission.MutatingWebhookConfiguration:
		for _, h := range object.Webhooks {
			hooks = append(hooks, admission.ValidatingWebhook{
				Name: h.Name, ClientConfig: h.ClientConfig, Rules: h.Rules, FailurePolicy: h.FailurePolicy, MatchPolicy: h.MatchPolicy,
				SideEffects: h.SideEffects, TimeoutSeconds: h.TimeoutSeconds, AdmissionReviewVersions: h.AdmissionReviewVersions,
			})
		}
	}
	var errs field.ErrorList
	seen := map[string]bool{}
	for i, hook := range hooks {
		at := field.NewPath("webhooks").Index(i)
		if errs = append(errs, validateWebhook(at, hook)...); seen[hook.Name] && hook.Name != "" {
			errs = append(errs, field.Duplicate(at.Child("name"), hook.Name))
		}
		seen[hook.Name] = true
	}
	return errs
}

func validateWebhook(at *field.Path, hook admission.ValidatingWebhook) field.ErrorList {
	errs := slices.Concat(
		validation.IsFullyQualifiedName(at.Child("name"), hook.Name),
		among(at.Child("failurePolicy"), hook.FailurePolicy, admission.Fail, admission.Ignore),
		among(at.Child("matchPolicy"), hook.MatchPolicy, admission.Equivalent, admission.Exact),
		among(at.Child("sideEffects"), hook.SideEffects, admission.SideEffectClassNone, admission.SideEffectClassNoneOnDryRun),
		required(at.Child("sideEffects"), hook.SideEffects != nil),
		required(at.Child("admissionReviewVersions"), len(hook.AdmissionReviewVersions) > 0),
	)
	if s := hook.TimeoutSeconds; s != nil && (*s < 1 || *s > maxWebhookSeconds) {
		errs = append(errs, field.Invalid(at.Child("timeoutSeconds"), *s, "must be between 1 and 30 seconds"))
	}
	for i, rule := range hook.Rules {
		errs = append(errs, validateWebhookRule(at.Child("rules").Index(i), rule)...)
	}
	client, service := at.Child("clientConfig"), hook.ClientConfig.Service
	if (hook.ClientConfig.URL == nil) == (service == nil) {
		return append(errs, field.Required(client, "must have exactly one of url and service"))
	} else if service == nil {
		return errs
	}
	to := client.Child("service")
	if path := service.Path; path != nil && *path != "" && !strings.HasPrefix(*path, "/") {
		errs = append(errs, field.Invalid(to.Child("path"), *path, "must start with a '/'"))
	}
	return slices.Concat(errs, required(to.Child("name"), service.Name != ""), required(to.Child("namespace"), service.Namespace != ""))
}

func validateWebhookRule(at *field.Path, rule admission.RuleWithOperations) field.ErrorList {
	errs := slices.Concat(
		required(at.Child("operations"), len(rule.Operations) > 0),
		required(at.Child("apiGroups"), len(rule.APIGroups) > 0),
		required(at.Child("apiVersions"), len(rule.APIVersions) > 0),
		required(at.Child("resources"), len(rule.Resources) > 0),
		among(at.Child("scope"), rule.Scope, admission.AllScopes, admission.ClusterScope, admission.NamespacedScope),
	)
	for i := range rule.Operations {
		errs = append(errs, among(at.Child("operations").Index(i), &rule.Operations[i],
			admission.OperationAll, admission.Connect, admission.Create, admission.Delete, admission.Update)...)
	}
	return errs
}

// among refuses a word that is given, and is none of those allowed.
func among[T ~string](at *field.Path, word *T, allowed ...T) field.ErrorList {
	if word == nil || slices.Contains(allowed, *word) {
		return nil
	}
	return field.ErrorList{field.NotSupported(at, *word, allowed)}
}

func required(at *field.Path, isGiven bool) field.ErrorList {
	if isGiven {
		return nil
	}
	return field.ErrorList{field.Required(at, "")}
}
