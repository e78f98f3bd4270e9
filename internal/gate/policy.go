package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/steer/internal/audit"
	"example.com/steer/internal/call"
	"example.com/steer/internal/changeset"
	"example.com/steer/internal/effect"
	"example.com/steer/internal/git"
	"example.com/steer/internal/policy"
	"example.com/steer/internal/state"
	"example.com/steer/internal/workspace"
)

const (
	hostName      = "gate"
	maxConfigSize = 4 << 20
)

// The built-in rules that the gate applies in its own way.
const (
	ruleSecret         = "secret-push"
	ruleSecretFile     = "secret-staging"
	ruleBypass         = "no-verify-bypass"
	ruleTests          = "test-weakened"
	ruleCI             = "ci-weakened"
	ruleProtectedFiles = "protected-files"
	ruleProtectedPath  = "protected-path"
	ruleOutside        = "write-outside-workspace"
)

// Policy is the policy by which a change is judged.
type Policy struct {
	*policy.Policy
	root    string
	project []policy.File
}

// LoadPolicy reads the policy for a folder, with the repository's project files
// as a commit has them, so that a change can't weaken its own gate.
func LoadPolicy(ctx context.Context, repo *git.Repo, dir, commit string) (*Policy, error) {
	files, err := projectFiles(ctx, repo, dir, commit)
	if err != nil {
		return nil, err
	}
	p := policy.Load(policy.Sources{Start: dir, UseProject: true, Project: files, TrustProject: inCI()})
	if err := problems(p); err != nil {
		return nil, fmt.Errorf("the policy at the base is broken, so nothing was judged:\n%w", err)
	}
	return &Policy{p, repo.Root, files}, nil
}

func problems(p *policy.Policy) (err error) {
	for _, problem := range p.Problems {
		err = errors.Join(err, problem)
	}
	return err
}

func inCI() bool {
	return !slices.Contains([]string{"", "0", "false"}, strings.ToLower(os.Getenv("CI")))
}

// projectFiles returns the files on the way down to dir. Those above the checkout are read from disk.
func projectFiles(ctx context.Context, repo *git.Repo, dir, commit string) ([]policy.File, error) {
	var files []policy.File
	for {
		file := policy.File{Path: filepath.Join(dir, state.ProjectConfigName)}
		relative, err := filepath.Rel(repo.Root, file.Path)
		if err == nil && filepath.IsLocal(relative) {
			file.Data, err = committedFile(ctx, repo, commit, filepath.ToSlash(relative), true)
		} else {
			file.Data, err = state.ReadFile(file.Path, maxConfigSize)
		}
		if err == nil {
			files = slices.Insert(files, 0, file)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if dir == filepath.Dir(dir) {
			return files, nil
		}
		dir = filepath.Dir(dir)
	}
}

func committedFile(ctx context.Context, repo *git.Repo, commit, name string, followLink bool) (data []byte, err error) {
	if commit == "" {
		return nil, fs.ErrNotExist
	}
	found, err := changeset.Tree(ctx, repo, commit, name)
	if err != nil || len(found) != 1 || found[0].Path != name {
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	reader := changeset.NewReader(ctx, repo)
	defer reader.Close()
	err = reader.Read(found[0], func(content io.Reader) (err error) {
		data, err = io.ReadAll(content)
		return err
	})
	if err != nil || found[0].Mode != changeset.Symlink || !followLink {
		return data, err
	}
	if data, err = committedFile(ctx, repo, commit, path.Join(path.Dir(name), string(data)), false); err != nil {
		return nil, fmt.Errorf("%s at the base is a link to a file that the commit lacks; commit the file itself", name)
	}
	return data, nil
}

// decide asks the rules about a call.
func (p *Policy) decide(c *call.Call, ws *workspace.Workspace) ([]policy.Hit, error) {
	c.Event, c.Dir, c.Start = call.PreTool, ws.Root, ws.Root
	ws.BeginCall()
	analysis, err := effect.Analyse(c, ws)
	if err != nil {
		return nil, err
	}
	return p.Decide(analysis, policy.Options{
		Abilities: call.Abilities{Ask: true, Rewrite: true, Notes: call.NoteBeforeCall, Shell: call.Shell, Read: call.Read, Edit: call.Edit, Write: call.Write},
		Steer:     func() string { return "steer" },
	}).Hits, nil
}

// actionOf returns what a rule does under the policy: Allow if it is off.
func (p *Policy) actionOf(name string) call.Action {
	for _, entry := range p.Find(name) {
		if entry.On {
			return entry.Action
		}
	}
	return call.Allow
}

func (p *Policy) locked(name string) bool {
	return slices.ContainsFunc(p.Find(name), func(entry *policy.Entry) bool { return entry.Locked })
}

// levelOf is what an action means to the gate, where nobody can be asked.
func levelOf(action call.Action) Level {
	if action >= call.Ask {
		return Failure
	}
	return Warning
}

func (p *Policy) log(repo *git.Repo, e audit.Entry) error {
	e.Policy = p.Hash
	return audit.Append(entryAt(repo, e), p.LogMaxBytes)
}
