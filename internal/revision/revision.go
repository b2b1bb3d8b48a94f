// Package revision reads charts from a revision of a git repository. It asks git for objects that the clone has,
// never for the network, and touches neither the work tree nor the index.
package revision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Revision is a commit of one repository.
type Revision struct {
	// Name is what the user called it, and Commit its hash.
	Name, Commit string
	// Top is the repository's work tree, with no symbolic link in its path.
	Top string
}

// ErrNoRepository is the error of a folder that is in no git repository.
var ErrNoRepository = errors.New("not in a git repository")

// Find returns the revision of a name in the repository that holds a folder.
func Find(ctx context.Context, dir, name string) (*Revision, error) {
	if name == "" || strings.HasPrefix(name, "-") {
		return nil, fmt.Errorf("%q is not a revision", name)
	}
	top, err := ask(ctx, dir, "rev-parse", "--show-toplevel")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git, which reads revisions, is not installed")
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, ErrNoRepository
	case err != nil:
		return nil, err
	}
	r := &Revision{Name: name, Top: filepath.FromSlash(top)}
	// The suffix would become part of a name such as :/text, so the commit is asked for in a second step.
	object, err := ask(ctx, r.Top, "rev-parse", "--verify", "--quiet", "--end-of-options", name)
	if err == nil && !strings.HasPrefix(object, "^") {
		r.Commit, err = ask(ctx, r.Top, "rev-parse", "--verify", "--quiet", "--end-of-options", object+"^{commit}")
	}
	if err != nil || r.Commit == "" {
		return nil, r.unknown(ctx)
	}
	return r, nil
}

// unknown says what to fetch for a name that the clone cannot resolve.
func (r *Revision) unknown(ctx context.Context) error {
	if strings.Contains(r.Name, "..") {
		return fmt.Errorf("%s is a range: give one commit, such as that of git merge-base", r.Name)
	}
	shallow, _ := ask(ctx, r.Top, "rev-parse", "--is-shallow-repository") // Without an answer the advice is that for a full clone.
	remotes, _ := ask(ctx, r.Top, "remote")
	base, _, isRelative := strings.Cut(strings.ReplaceAll(r.Name, "^", "~"), "~")
	remote, branch, _ := strings.Cut(base, "/")
	var fetch string
	switch {
	case isRelative && shallow == "true":
		fetch = "git fetch --unshallow"
	case isRelative:
		return fmt.Errorf("the repository has no revision %s", r.Name)
	case slices.Contains(strings.Fields(remotes), remote) && branch != "":
		fetch = fmt.Sprintf("git fetch %s +%s:refs/remotes/%s", remote, branch, base)
	case remotes == "":
		return fmt.Errorf("the repository has no revision %s", r.Name)
	case len(base) >= 40:
		fetch = fmt.Sprintf("git fetch %s %s", strings.Fields(remotes)[0], base)
	case len(base) >= 7 && strings.Trim(base, "0123456789abcdef") == "" && shallow == "true":
		fetch = "git fetch --unshallow"
	default:
		fetch = fmt.Sprintf("git fetch --tags %s %s:%[2]s", strings.Fields(remotes)[0], base)
	}
	if shallow == "true" {
		return fmt.Errorf("this shallow clone has no revision %s: run %s", r.Name, fetch)
	}
	return fmt.Errorf("this clone has no revision %s: if the name is right, run %s", r.Name, fetch)
}

// command prepares git so that it can reach no remote, as a partial clone would for an object that it lacks.
func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	// A hook's variables are about the top of its own repository, and would mislead git in another folder.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1", "LC_ALL=C")
	return cmd
}

// ask returns the short answer of a command.
func ask(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := command(ctx, dir, args...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		reason, _, _ := bytes.Cut(bytes.TrimSpace(failure.Stderr), []byte("\n"))
		return "", fmt.Errorf("git %s: %s", args[0], reason)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}
