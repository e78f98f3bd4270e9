// Package cli is steer's command line: one file for each command, with its
// flags and printing and no logic.
package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/steer/internal/guard"
	"example.com/steer/internal/text"
)

// Main runs steer with the arguments that follow its name and returns the exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if isHookCall(args) {
		return guard.Hook(args[1:], stdin, stdout, stderr)
	}
	root := &cobra.Command{
		Use:           "steer",
		Short:         "A guard for AI coding agents",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(slices.Concat(guardCommands(), policyCommands(), hostCommands(),
		undoCommands(), gateCommands(), auditCommands(), versionCommands())...)
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.Execute()
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintln(stderr, "steer:", text.PrintableLines(err.Error()))
	return 2
}

// exitCode ends a command that has already said why. Any other error is
// printed and exits 2.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func printJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// isTerminal reports whether a reader or writer is a terminal.
func isTerminal[T any](stream T) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// The colours of paint, as ANSI codes.
const (
	red    = "31"
	green  = "32"
	yellow = "33"
	bold   = "1"
	faint  = "2"
)

// paint colours s if out is a terminal and NO_COLOR is not set.
func paint(out io.Writer, colour, s string) string {
	if os.Getenv("NO_COLOR") != "" || !isTerminal(out) {
		return s
	}
	return "\x1b[" + colour + "m" + s + "\x1b[0m"
}
