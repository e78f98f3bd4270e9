package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/steer/internal/gate"
)

func gateCommand() *cobra.Command {
	var flags gateFlags
	var base, format string
	var staged, asJSON bool
	cmd := &cobra.Command{
		Use:   "gate",
		Short: "Judge this branch's commits and uncommitted work by the base's policy",
		Long: "Judge the commits since the merge base, and uncommitted work, by the policy of the base.\n" +
			"Exit 0 if they pass, 1 if they fail, and 2 if the gate or one of its checks couldn't run.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asJSON {
				format = "json"
			} else if format != "text" && format != "json" && format != "sarif" {
				return fmt.Errorf("unknown format %q; use text, json or sarif", format)
			}
			if cmd.Flags().Changed("base") && base == "" {
				return errors.New("--base is empty; name a branch or commit, or leave it out")
			}
			scope := gate.Everything
			if staged {
				scope = gate.Staged
			}
			report, err := gated(cmd, &flags, func(ctx context.Context, dir string, o gate.Options) (*gate.Report, error) {
				return gate.Run(ctx, dir, base, scope, o)
			})
			if err != nil {
				return err
			}
			switch out := cmd.OutOrStdout(); format {
			case "json":
				err = printJSON(out, report)
			case "sarif":
				err = printJSON(out, report.SARIF())
			default:
				printGateReport(out, report)
			}
			return cmp.Or(err, gateExit(report))
		},
	}
	cmd.Flags().StringVar(&base, "base", "", "compare with `REF` (default: the default branch)")
	cmd.Flags().BoolVar(&staged, "staged", false, "judge only what is staged; with --base, the commits too")
	cmd.Flags().StringVar(&format, "format", "text", "text, json or sarif")
	cmd.Flags().BoolVar(&asJSON, "json", false, "the same as --format json")
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	flags.register(cmd)
	return cmd
}

func gateExit(report *gate.Report) error {
	switch report.Result {
	case gate.Passed:
		return nil
	case gate.Failed:
		return exitCode(1)
	}
	return exitCode(2)
}
