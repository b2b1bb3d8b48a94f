package revision

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// The errors of reading an object.
var (
	errAbsent   = errors.New("the clone does not have it")
	errTooLarge = errors.New("too large")
)

// objects reads the objects of a repository from one git process.
type objects struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func openObjects(ctx context.Context, dir string) (o *objects, err error) {
	o = &objects{cmd: command(ctx, dir, "cat-file", "--batch")}
	if o.in, err = o.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := o.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	o.out = bufio.NewReader(out)
	return o, o.cmd.Start()
}

// close ends git, which may be in the middle of an object that was refused.
func (o *objects) close() {
	_ = o.cmd.Process.Kill() // It may have ended by itself.
	_ = o.cmd.Wait()
}

// read returns the content of an object, unless it has more than limit bytes. After an error no other can be read.
func (o *objects) read(name string, limit int) ([]byte, error) {
	if _, err := io.WriteString(o.in, name+"\n"); err != nil {
		return nil, errAbsent
	}
	return readObject(o.out, limit)
}

// readObject reads one answer of git cat-file --batch. Git dies without one when a partial clone lacks the object.
func readObject(out *bufio.Reader, limit int) ([]byte, error) {
	header, err := out.ReadSlice('\n')
	fields := strings.Fields(string(header))
	if err != nil || len(fields) != 3 {
		return nil, errAbsent
	}
	size, err := strconv.Atoi(fields[2])
	switch {
	case err != nil || size < 0:
		return nil, errAbsent
	case size > limit:
		return nil, errTooLarge
	}
	content := make([]byte, size+1)
	if _, err := io.ReadFull(out, content); err != nil {
		return nil, errAbsent
	}
	return content[:size], nil
}

// The modes of git's trees. Any other is a file.
const (
	folderMode    = "40000"
	linkMode      = "120000"
	submoduleMode = "160000"
)

// entry is a member of a tree.
type entry struct{ mode, name, hash string }

// parseTree decodes a tree whose hashes have a length in bytes. It refuses a name that would lead out of its folder.
func parseTree(data []byte, hashSize int) ([]entry, error) {
	var entries []entry
	for len(data) > 0 {
		head, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, _ := strings.Cut(string(head), " ")
		if len(rest) < hashSize {
			return nil, errors.New("git has a damaged tree for it")
		}
		if !filepath.IsLocal(name) || name != filepath.Base(name) || name == "." {
			return nil, fmt.Errorf("it holds a file named %q", name)
		}
		entries = append(entries, entry{strings.TrimLeft(mode, "0"), name, hex.EncodeToString(rest[:hashSize])})
		data = rest[hashSize:]
	}
	return entries, nil
}
