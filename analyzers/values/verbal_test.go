package values

import "testing"

func TestHoldsWords(t *testing.T) {
	tree := analyze(t, `
-- values.yaml --
home: /srv/app
admin: ops@example.com
upstream: db.example.com:5432
release: v1.2
password: my.secret
team: shop
command: [sh, /run.sh]
`, Flags{})
	for path, want := range map[string]bool{
		"home": true, "admin": true, "upstream": true, "baseURL": true, "allowedIPs": true, "bind_address": true, "hosts[]": true,
		"passwordFiles.user": true, "pullPolicy": true, "storageClass": true, "existingClaim": true,
		"release": false, "password": false, "team": false, "profile": false, "logLevel": false, "command[]": false, "server.port": false,
	} {
		if got := at(tree, path).HoldsWords(); got != want {
			t.Errorf("%s: HoldsWords is %t, want %t", path, got, want)
		}
	}
}
