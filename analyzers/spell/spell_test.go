package spell

import "testing"

func TestNearest(t *testing.T) {
	candidates := []string{"port", "replicas", "seedHostname", "tag"}
	for name, want := range map[string]string{
		"replcias": "replicas", "seedHostName": "seedHostname", "ports": "port", "TAG": "tag",
		"tls": "", "host": "", "port": "",
	} {
		if got, _ := Nearest(name, candidates); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}
