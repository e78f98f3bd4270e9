package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/steer/internal/host"
	"example.com/steer/internal/text"
)

// noArgs refuses a stray word, and says where it may belong.
func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	word := args[0]
	var subcommands []string
	for _, sub := range cmd.Commands() {
		subcommands = append(subcommands, sub.Name())
	}
	if len(subcommands) > 0 {
		return fmt.Errorf("%s has no command %q%s", cmd.Name(), word,
			cmp.Or(text.DidYouMean(word, subcommands), "; use one of "+strings.Join(subcommands, ", ")))
	}
	hint := seeHelp(cmd)
	_, notHost := host.Lookup(word)
	for flag, fits := range map[string]bool{"host": notHost == nil, "config": strings.HasSuffix(word, ".toml"), "try": strings.HasSuffix(word, ".toml")} {
		if fits && cmd.Flags().Lookup(flag) != nil {
			hint = fmt.Sprintf("; did you mean --%s %s?", flag, text.ShellQuote(word))
		}
	}
	return fmt.Errorf("%s takes no argument, but got %q%s", cmd.Name(), word, hint)
}

func seeHelp(cmd *cobra.Command) string { return "; see `" + cmd.CommandPath() + " --help`" }

// flagError adds to a mistyped flag the one that was likely meant.
func flagError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w%s", err, cmp.Or(flagMeant(cmd, err), seeHelp(cmd)))
}

func flagMeant(cmd *cobra.Command, err error) string {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return ""
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return text.DidYouMean("--"+unknown.GetSpecifiedName(), names)
}

// addCompletion adds cobra's command, which left alone would answer an unknown
// shell with its help and exit 0, for the user's shell to source.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Args = noArgs
		completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
}

func completeFlag(cmd *cobra.Command, flag string, values []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// workingDir is os.Getwd with an error for people.
func workingDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("cannot find the working folder (%w); if it was deleted, cd to another", err)
	}
	return dir, nil
}
