package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/steer/internal/host"
)

func hostsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "hosts",
		Short: "Show what each host can and cannot enforce",
		Long: "Show what each host can and cannot enforce. The tiers:\n" +
			"  verified    steer's tests drive the real host, at the version shown\n" +
			"  documented  built from the vendor's docs, and never run\n" +
			"  candidate   an adapter exists, but no stop before a call is claimed",
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asJSON {
				return printJSON(cmd.OutOrStdout(), host.Profiles())
			}
			_, err := fmt.Fprint(cmd.OutOrStdout(), host.Tables())
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// hostsFlag adds a --host that can be repeated.
func hostsFlag(cmd *cobra.Command, names *[]string) {
	cmd.Flags().StringSliceVar(names, "host", nil, "a host, any number of times: "+strings.Join(host.Names(), ", "))
	completeFlag(cmd, "host", host.Names())
}
