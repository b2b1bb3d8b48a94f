package naming

import "testing"

func TestSays(t *testing.T) {
	examples := [len(table)]struct{ yes, no []string }{
		ReleaseOverride: {[]string{"fullnameOverride", "namespace_override"}, []string{"override", "name"}},
		Name:            {[]string{"name", "clusterName", "watchNamespaces"}, []string{"nameOverride", "named"}},
		UserName:        {[]string{"username", "adminUserName"}, []string{"name", "user"}},
		Existing:        {[]string{"existingSecret"}, []string{"useExistingSecret"}},
		Credential:      {[]string{"adminPassword", "api_key", "tokens", "image-tag"}, []string{"monkey", "passwordFile"}},
		Numeric:         {[]string{"dbPassword", "tenantID", "client_id", "ports", "imageTag"}, []string{"logLevel", "portName", "report", "valid"}},
		Keyword:         {[]string{"pullPolicy", "storageClass", "protocols"}, []string{"logLevel", "mode"}},
		Locator:         {[]string{"mountPath", "externalURL", "podIPs", "address"}, []string{"hostPort", "zip"}},
		Files:           {[]string{"passwordFiles"}, []string{"profiles"}},
		Version:         {[]string{"tag", "Version"}, []string{"imageTag"}},
		OfVersion:       {[]string{"imageTag", "checkVersion"}, []string{"versionCheck"}},
		ClusterFact:     {[]string{"kubeVersionOverride", "clusterDomain"}, []string{"domain"}},
		Base64:          {[]string{"caB64", "# must be Base64", "encodedKey"}, []string{"password"}},
		Deprecation:     {[]string{"DEPRECATED: use tls"}, []string{"use tls"}},
		RestartTrigger:  {[]string{"checksum/config", "reloader.stakater.com/auto"}, []string{"prometheus.io/scrape"}},
		NameLabel:       {[]string{"app", "app.kubernetes.io/part-of"}, []string{"app.kubernetes.io/version"}},
		ChartLabel:      {[]string{"release", "app.kubernetes.io/version"}, []string{"role", "vault-active"}},
		Podless:         {[]string{"gateway.networking.k8s.io", "ServiceMonitor"}, []string{"Prometheus", "postgresql.cnpg.io"}},
		Shell:           {[]string{"sh", "/usr/bin/bash"}, []string{"ssh", "run.sh"}},
	}
	for sense, example := range examples {
		if example.yes == nil || example.no == nil {
			t.Errorf("sense %d lacks examples", sense)
		}
		for _, name := range example.yes {
			if !Says(name, Sense(sense)) {
				t.Errorf("%q lacks sense %d", name, sense)
			}
		}
		for _, name := range example.no {
			if Says(name, Sense(sense)) {
				t.Errorf("%q has sense %d", name, sense)
			}
		}
	}
}
