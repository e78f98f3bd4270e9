// Package cli is steer's command line: one file for each command, with its
// flags and printing and no logic.
package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/steer/internal/guard"
	"example.com/steer/internal/secret"
	"example.com/steer/internal/text"
	"example.com/steer/internal/version"
)

// Main runs steer with the arguments that follow its name and returns the exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if isHookCall(args) {
		return guard.Hook(args[1:], stdin, stdout, stderr)
	}
	root := &cobra.Command{
		Use:           "steer",
		Short:         "A guard for AI coding agents",
		Version:       version.Current().String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addGroup(root, "Setting up", installCommand(), uninstallCommand(), doctorCommand(), hostsCommand(), hookCommand())
	addGroup(root, "The policy", checkCommand(), rulesCommand(), validateCommand(), initCommand(), contractCommand(), trustCommand(), allowCommand())
	addGroup(root, "Bringing work back", undoCommand(), trashCommand())
	addGroup(root, "Judging the result", gateCommand(), mergeCommand(), runCommand(), fingerprintCommand(), gitHookCommand())
	addGroup(root, "The audit trail", logCommand(), replayCommand(), suggestCommand())
	root.AddCommand(versionCommand())
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetFlagErrorFunc(flagError)
	addCompletion(root)

	err := root.Execute()
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintln(stderr, "steer:", text.PrintableLines(secret.Redact(err.Error())))
	return 2
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

// exitCode ends a command that has already said why. Any other error is
// printed and exits 2.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }
