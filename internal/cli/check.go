package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/steer/internal/call"
	"example.com/steer/internal/guard"
	"example.com/steer/internal/secret"
	"example.com/steer/internal/text"
)

func checkCommand() *cobra.Command {
	var trial guard.Trial
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check 'COMMAND'",
		Short: "Show what steer would say about a call, without running it",
		Long: "Judges a command, or a file tool's path, in the working folder. It runs, writes and logs nothing.\n" +
			"Exit 0: the call would run. 1: it would be denied or asked about. 2: a usage or config error.",
		Example: "  steer check 'git push --force'\n  steer check --tool write .env",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || strings.TrimSpace(args[0]) == "" {
				return errors.New("check takes one command, in quotes, or --tool and one path: steer check 'git status'")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			trial.Subject = args[0]
			report, err := guard.Check(trial)
			if err != nil {
				return err
			}
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), report)
			} else {
				printCheck(cmd.OutOrStdout(), report)
			}
			if err == nil && report.Stopped {
				return exitCode(1)
			}
			return err
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%s; quote the whole command, and put -- before one that starts with a dash", secret.Redact(err.Error()))
	})
	cmd.Flags().StringVar(&trial.Host, "host", "claude", "judge as for this host")
	cmd.Flags().StringVar(&trial.Config, "config", "", "use this config `file` alone, without built-in rules")
	cmd.Flags().StringVar(&trial.Tool, "tool", call.Shell, "check a file tool on a path: read, write or edit")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printCheck(out io.Writer, r guard.Report) {
	printLabelled(out, "segment", r.Segments...)
	printLabelled(out, "effect", r.Effects...)
	printLabelled(out, "unparsed", r.Unparsed)
	printLabelled(out, "matched", cmp.Or(strings.Join(r.Matched, ", "), "nothing"))
	fmt.Fprintf(out, "%-*s%s%s\n", labelWidth, "action", paint(out, actionColour(r), r.Action), actionRemark(r))
	printLabelled(out, "rewrite", r.Rewrite)
	printLabelled(out, "message", r.Message)
	printLabelled(out, "held back", r.HeldBack...)
	if len(r.PendingTrust) > 0 && !r.Stopped { // a stop's message says so itself
		printLabelled(out, "trust", guard.PendingTrust(r.PendingTrust))
	}
	if r.Nearest != nil {
		printLabelled(out, "nearest", r.Nearest.Rule+": "+r.Nearest.Condition)
	}
}

func actionColour(r guard.Report) string {
	switch {
	case r.Stopped:
		return red
	case r.Action == call.Allow.String():
		return green
	}
	return yellow
}

func actionRemark(r guard.Report) string {
	switch {
	case r.Observed != "":
		return " (observe mode; enforced, it would be " + r.Observed + ")"
	case r.PolicyAction != r.Action:
		return " (in place of " + r.PolicyAction + ")"
	}
	return ""
}

const labelWidth = 10

// printLabelled prints each value that isn't empty after a label. Further lines
// are indented, so that no text can pass for a label.
func printLabelled(out io.Writer, label string, values ...string) {
	for _, value := range values {
		if value != "" {
			indented := strings.ReplaceAll(text.PrintableLines(value), "\n", "\n"+strings.Repeat(" ", labelWidth))
			fmt.Fprintf(out, "%-*s%s\n", labelWidth, label, indented)
		}
	}
}
