package revision

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
)

const manifest = "apiVersion: v2\nname: web\nversion: 1.0.0\n"

func git(t *testing.T, dir, input string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// repository commits some files. A content that starts with "-> " is a link.
func repository(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		charttest.WriteFile(t, path, content)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			if err := errors.Join(os.Remove(path), os.Symlink(target, path)); err != nil {
				t.Skip(err)
			}
		}
	}
	git(t, dir, "", "init", "-q", "-b", "main")
	git(t, dir, "", "add", "-A")
	git(t, dir, "", "commit", "-qm", "first")
	return dir
}

// exported returns "NAME=CONTENT" for each file that the export of a chart writes.
func exported(t *testing.T, dir, name, chart string) (files []string, err error) {
	t.Helper()
	r, err := Find(t.Context(), dir, name)
	if err != nil {
		return nil, err
	}
	into := t.TempDir()
	if _, err := r.Export(t.Context(), chart, into); err != nil {
		return nil, err
	}
	err = fs.WalkDir(os.DirFS(into), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(filepath.Join(into, name))
			files = append(files, name+"="+strings.TrimPrefix(string(content), manifest))
		}
		return err
	})
	return files, err
}

func TestExport(t *testing.T) {
	dependency := "dependencies: [{name: lib, repository: file://../lib}, {name: far, repository: file://../../far}]"
	dir := repository(t, map[string]string{
		"web/Chart.yaml": manifest + dependency, "web/.helmignore": "docs/", "web/docs/film": "film",
		"web/values.yaml": "-> ../shared/values.yaml", "web/templates": "-> ../shared/templates",
		"shared/values.yaml": "a: b", "shared/templates/a.yaml": "text", "lib/Chart.yaml": manifest, "other/Chart.yaml": manifest,
	})
	charttest.WriteFile(t, filepath.Join(dir, "shared/values.yaml"), "not committed")
	want := []string{"lib/Chart.yaml=", "web/.helmignore=docs/", "web/Chart.yaml=" + dependency, "web/templates/a.yaml=text", "web/values.yaml=a: b"}
	if got, err := exported(t, filepath.Join(dir, "web"), "main", "web"); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, lacking := range []string{"absent", "shared"} {
		if got, err := exported(t, dir, ":/first", lacking); err != nil || got != nil {
			t.Errorf("%s: got %q, %v", lacking, got, err)
		}
	}
	if status := git(t, dir, "", "status", "--porcelain"); status != "M shared/values.yaml" {
		t.Errorf("the work tree has changed: %s", status)
	}
}

func TestRefusals(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"main:big: too large: it has more than 32":             {"big": strings.Repeat("x", maxFileBytes+1)},
		"main:requirements.yaml: too large":                    {"requirements.yaml": strings.Repeat("#", maxManifestBytes+1)},
		"main:.helmignore: too large: it has more than 64 KiB": {".helmignore": strings.Repeat("x\n", maxIgnoreBytes)},
		"main:out: this symbolic link leads to":                {"out": "-> ../outside"},
		"main:abs: this symbolic link leads to":                {"abs": "-> /Chart.yaml"},
		"main:a: symbolic link loop":                           {"a": "-> b", "b": "-> a"},
		"nested more than 64 deep":                             {"sub/up": "-> ../sub"},
	} {
		files["Chart.yaml"] = manifest
		if _, err := exported(t, repository(t, files), "main", "."); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// A few trees can stand for more folders than any disk holds.
func TestTreesThatMultiply(t *testing.T) {
	dir := repository(t, map[string]string{"Chart.yaml": manifest})
	tree := git(t, dir, "", "mktree")
	for range 12 {
		var entries strings.Builder
		for i := range 10 {
			fmt.Fprintf(&entries, "040000 tree %s\t%d\n", tree, i)
		}
		tree = git(t, dir, entries.String(), "mktree")
	}
	top := git(t, dir, git(t, dir, "", "ls-tree", "main")+"\n040000 tree "+tree+"\tfiles\n", "mktree")
	if _, err := exported(t, dir, git(t, dir, "", "commit-tree", "-m", "many", top), "."); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestWhatToFetch(t *testing.T) {
	origin := repository(t, map[string]string{"Chart.yaml": manifest, "values.yaml": "a: 1"})
	first := git(t, origin, "", "rev-parse", "HEAD")
	charttest.WriteFile(t, filepath.Join(origin, "values.yaml"), "a: 2")
	git(t, origin, "", "commit", "-qam", "second")
	git(t, origin, "", "branch", "stable", first)
	git(t, origin, "", "tag", "v1", first)
	git(t, origin, "", "config", "uploadpack.allowFilter", "true")
	git(t, origin, "", "config", "uploadpack.allowAnySHA1InWant", "true")
	for _, test := range []struct{ clone, name string }{
		{"--depth=1", "HEAD^"}, {"--depth=1", "origin/stable"}, {"--depth=1", "stable"}, {"--depth=1", "v1"}, {"--depth=1", first}, {"--depth=1", first[:9]},
		{"--filter=blob:none", "HEAD~1"}, {"--filter=tree:0", "HEAD~1"},
	} {
		dir := t.TempDir()
		git(t, dir, "", "clone", "-q", test.clone, "file://"+filepath.ToSlash(origin), ".")
		_, err := exported(t, dir, test.name, ".")
		if err == nil {
			t.Errorf("%v: it was fetched", test)
			continue
		}
		_, advice, _ := strings.Cut(err.Error(), "run git ")
		git(t, dir, "", strings.Fields(strings.TrimSuffix(advice, ">"+os.DevNull))...)
		if files, err := exported(t, dir, test.name, "."); !slices.Contains(files, "values.yaml=a: 1") {
			t.Errorf("%v: after git %s: %q, %v", test, advice, files, err)
		}
	}
}

func TestNamesThatAreNoRevision(t *testing.T) {
	dir := repository(t, map[string]string{"Chart.yaml": manifest})
	for _, name := range []string{"--all", "-h", "", "absent", "main..main", "^main", "main:Chart.yaml", "main\nmain"} {
		if r, err := Find(t.Context(), dir, name); err == nil {
			t.Errorf("%q is taken for %s", name, r.Commit)
		}
	}
}

// FuzzObjects reads any bytes as git's answer, and then as a tree.
func FuzzObjects(f *testing.F) {
	hash := strings.Repeat("h", 20)
	for _, tree := range []string{"100644 a\x00" + hash + "40000 b\x00" + hash, "40000 ..\x00" + hash, "100644 a/b\x00" + hash, "100644 a"} {
		f.Add(fmt.Appendf(nil, "abc tree %d\n%s\n", len(tree), tree))
	}
	f.Add([]byte("abc missing\n"))
	f.Fuzz(func(t *testing.T, answer []byte) {
		const limit = 1 << 16
		content, _ := readObject(bufio.NewReader(bytes.NewReader(answer)), limit)
		entries, _ := parseTree(content, len(hash))
		for _, e := range entries {
			if filepath.Dir(filepath.Join("top", e.name)) != "top" || len(content) > limit {
				t.Errorf("%q leads out of its folder", e.name)
			}
		}
	})
}
