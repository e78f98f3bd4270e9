package cli

import "github.com/spf13/cobra"

func guardCommands() []*cobra.Command {
	return []*cobra.Command{hookCommand(), checkCommand(), allowCommand()}
}
