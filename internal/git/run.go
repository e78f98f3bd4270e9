package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Error is a git command that ran and failed.
type Error struct {
	Subcommand string
	Code       int
	Stderr     string
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s exited with %d", e.Subcommand, e.Code)
	}
	return fmt.Sprintf("git %s: %s", e.Subcommand, e.Stderr)
}

// Config is git's effective configuration, in the order that git reads it.
type Config []Setting

// Setting is one config line. Git lower-cases the section and name in Key.
type Setting struct{ Key, Value string }

// Get returns the value that wins for key, or "".
func (c Config) Get(key string) string {
	for _, setting := range slices.Backward(c) {
		if setting.Key == key {
			return setting.Value
		}
	}
	return ""
}

// All returns every value of key.
func (c Config) All(key string) []string {
	var values []string
	for _, setting := range c {
		if setting.Key == key {
			values = append(values, setting.Value)
		}
	}
	return values
}

// Config reads the repository's effective configuration, once.
func (r *Repo) Config(ctx context.Context) (Config, error) {
	if r.config != nil || r.configErr != nil {
		return r.config, r.configErr
	}
	args := []string{"config", "--list", "--null"}
	out, err := output(ctx, r.command(ctx, nil, args), args[0])
	r.config, r.configErr = Config{}, err
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if key, value, hasValue := strings.Cut(entry, "\n"); hasValue {
			r.config = append(r.config, Setting{key, value})
		} else if key != "" {
			r.config = append(r.config, Setting{key, "true"})
		}
	}
	return r.config, r.configErr
}

// Command prepares a git command in the checkout's root; args[0] is the
// subcommand. Hooks, filters, fsmonitor, textconv, external diffs, signature
// programs, pagers and lazy fetches are all off, so it suits looking, not
// committing or checking out for the user.
func (r *Repo) Command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	var filters Config
	switch args[0] {
	case "rev-parse", "rev-list", "for-each-ref", "merge-base", "symbolic-ref", "ls-tree", "log", "config":
		// These never convert a working file, so the config need not be read.
	default:
		config, err := r.Config(ctx)
		if err != nil {
			return nil, err
		}
		filters = blankFilters(config)
	}
	return r.command(ctx, filters, args), nil
}

// Output runs Command and returns what it printed. A non-zero exit is an
// *Error; running out of time wraps ctx.Err().
func (r *Repo) Output(ctx context.Context, args ...string) ([]byte, error) {
	return r.Feed(ctx, nil, args...)
}

// Feed is Output with input on git's stdin.
func (r *Repo) Feed(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	cmd, err := r.Command(ctx, args...)
	if err != nil {
		return nil, err
	}
	if input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	return output(ctx, cmd, args[0])
}

// OutputIn is Output in a folder of the checkout, for a command whose meaning depends on where it runs.
func (r *Repo) OutputIn(ctx context.Context, dir string, args ...string) ([]byte, error) {
	cmd, err := r.Command(ctx, args...)
	if err != nil {
		return nil, err
	}
	cmd.Dir = dir
	return output(ctx, cmd, args[0])
}

func (r *Repo) command(ctx context.Context, overrides Config, args []string) *exec.Cmd {
	argv := []string{"--no-pager", "--no-optional-locks", args[0]}
	switch args[0] {
	case "log", "show", "diff", "diff-tree", "diff-index", "diff-files":
		argv = append(argv, "--no-textconv", "--no-ext-diff", "--no-color")
	case "status":
		argv = append(argv, "--ignore-submodules=dirty")
	}
	if args[0] != "config" {
		overrides = append(overrides,
			Setting{"core.fsmonitor", "false"}, Setting{"core.hooksPath", os.DevNull},
			Setting{"log.showSignature", "false"}, Setting{"diff.submodule", "short"},
			Setting{"core.quotePath", "false"}, Setting{"gc.auto", "0"})
	}
	cmd := exec.CommandContext(ctx, "git", append(argv, args[1:]...)...)
	cmd.Dir = r.Root
	cmd.Env = environment(overrides)
	cmd.WaitDelay = 100 * time.Millisecond // a child of a killed git may hold its pipes open
	return cmd
}

// environment drops whatever would point git at another repository. Overrides
// travel as variables because -c can't name a filter whose name holds "=".
func environment(overrides Config) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		switch name {
		case "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH":
			return false
		}
		return strings.HasPrefix(name, "GIT_")
	})
	env = append(env, "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
		"GIT_NO_REPLACE_OBJECTS=1", "GIT_CONFIG_COUNT="+strconv.Itoa(len(overrides)))
	for i, setting := range overrides {
		n := strconv.Itoa(i)
		env = append(env, "GIT_CONFIG_KEY_"+n+"="+setting.Key, "GIT_CONFIG_VALUE_"+n+"="+setting.Value)
	}
	return env
}

func blankFilters(config Config) Config {
	var blanks Config
	for _, setting := range config {
		if !strings.HasPrefix(setting.Key, "filter.") {
			continue
		}
		driver := setting.Key[:strings.LastIndexByte(setting.Key, '.')+1]
		if clean := (Setting{driver + "clean", ""}); !slices.Contains(blanks, clean) {
			blanks = append(blanks, clean, Setting{driver + "smudge", ""},
				Setting{driver + "process", ""}, Setting{driver + "required", "false"})
		}
	}
	return blanks
}

func output(ctx context.Context, cmd *exec.Cmd, subcommand string) ([]byte, error) {
	out, err := cmd.Output()
	if err == nil {
		return out, nil
	}
	if ctx.Err() != nil {
		return nil, fmt.Errorf("git %s did not answer in time: %w", subcommand, ctx.Err())
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return out, &Error{subcommand, exit.ExitCode(), strings.TrimSpace(string(exit.Stderr))}
	}
	return nil, fmt.Errorf("cannot run git: %w", err)
}
