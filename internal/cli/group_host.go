package cli

import "github.com/spf13/cobra"

func hostCommands() []*cobra.Command {
	return []*cobra.Command{installCommand(), uninstallCommand(), doctorCommand(), hostsCommand()}
}
