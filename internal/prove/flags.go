package prove

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/strvals"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/values"
)

// invocation is one run of helm template.
type invocation struct {
	// args are the witness's flags, and any that the chart needs besides.
	args         []string
	values       map[string]any
	options      chartutil.ReleaseOptions
	capabilities *chartutil.Capabilities
	// targeted is set when the witness itself names a version of Kubernetes.
	targeted bool
}

// newInvocation reads a witness as helm template reads its command line.
// The constraint is the chart's kubeVersion.
func newInvocation(w reach.Witness, constraint string) (*invocation, error) {
	in := &invocation{
		args:         w.Args,
		values:       values.Copy(w.Values),
		options:      chartutil.ReleaseOptions{Name: "release-name", Revision: 1},
		capabilities: chartutil.DefaultCapabilities.Copy(),
	}
	flags := pflag.NewFlagSet("helm template", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVarP(&in.options.Namespace, "namespace", "n", "default", "")
	flags.StringVar(&in.options.Name, "name-template", in.options.Name, "")
	flags.BoolVar(&in.options.IsUpgrade, "is-upgrade", false, "")
	kubeVersion := flags.String("kube-version", "", "")
	apiVersions := flags.StringSliceP("api-versions", "a", nil, "")
	setters := []struct {
		given *[]string
		apply func(string, map[string]any) error
	}{
		{flags.StringArray("set-json", nil, ""), strvals.ParseJSON},
		{flags.StringArray("set", nil, ""), strvals.ParseInto},
		{flags.StringArray("set-string", nil, ""), strvals.ParseIntoString},
	}
	if err := flags.Parse(w.Args); err != nil {
		return nil, err
	}
	for _, setter := range setters {
		for _, assignment := range *setter.given {
			if err := setter.apply(assignment, in.values); err != nil {
				return nil, err
			}
		}
	}
	in.options.IsInstall = !in.options.IsUpgrade
	in.capabilities.APIVersions = slices.Concat(in.capabilities.APIVersions, *apiVersions)
	in.targeted = *kubeVersion != ""
	return in, in.setKubeVersion(*kubeVersion, constraint)
}

// setKubeVersion falls back on what a released Helm does: the version of the API
// that it links. If the chart refuses that, it takes the newest that the chart allows.
func (in *invocation) setKubeVersion(version, constraint string) error {
	allowed := func(version string) bool { return constraint == "" || chartutil.IsCompatibleRange(constraint, version) }
	for minor := kubetypes.NewestMinor; version == "" && minor >= 0; minor-- {
		if candidate := fmt.Sprintf("1.%d.0", minor); allowed(candidate) {
			version = candidate
			// The version that the user's own Helm assumes may be one that the chart refuses.
			if constraint != "" {
				in.args = slices.Concat(in.args, []string{"--kube-version", version})
			}
		}
	}
	if version == "" {
		return fmt.Errorf("the chart requires kubeVersion %s", constraint)
	}
	parsed, err := chartutil.ParseKubeVersion(version)
	if err != nil {
		return err
	}
	if !allowed(parsed.Version) {
		return fmt.Errorf("the chart requires kubeVersion %s", constraint)
	}
	parsed.Version = "v" + strings.TrimPrefix(version, "v") // with a vendor's suffix, as Helm 4 and a cluster give it
	in.capabilities.KubeVersion = *parsed
	return nil
}
