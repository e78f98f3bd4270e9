package effect

// The words that rules match on. Each is permanent; docs/fields.md explains them.

const (
	kindRead   = "read"
	kindWrite  = "write"
	kindDelete = "delete"
	kindSend   = "send"
	kindGit    = "git"
)

const (
	howFile        = "file"
	howSearch      = "search"
	howLines       = "lines"
	howVariable    = "variable"
	howEnvironment = "environment"
	howCredential  = "credential"

	howReplace = "replace"
	howAppend  = "append"
	howEdit    = "edit"
	howCreate  = "create"
	howCopy    = "copy"
	howLink    = "link"
	howSeed    = "seed"
	howMode    = "mode"

	howRemove = "remove"
	howMove   = "move"
	howTrash  = "trash"

	howRequest = "request"
	howUpload  = "upload"

	howChange    = "change"
	howDiscard   = "discard"
	howStage     = "stage"
	howPush      = "push"
	howForce     = "force"
	howLease     = "lease"
	howDelete    = "delete"
	howTags      = "tags"
	howHardReset = "hard-reset"
)

const (
	toTranscript = "transcript"
	toFile       = "file"
	toProgram    = "program"
)

const (
	viaTool   = "tool"
	viaShell  = "shell"
	viaPython = "python"
	viaNode   = "node"
	viaRuby   = "ruby"
	viaPerl   = "perl"
)

const (
	placeVital           = "vital"
	placeDevice          = "device"
	placeSteer           = "steer"
	placeDependency      = "dependency"
	placeProtectedFile   = "protected-file"
	placeProtectedBranch = "protected-branch"
	placeLoopback        = "loopback"
	placeAllowedHost     = "allowed-host"
)

const (
	flawSecret             = "secret"
	flawHookRemoved        = "hook-removed"
	flawUnreadableSettings = "unreadable-settings"
)

const (
	traitRemote             = "remote"
	traitScript             = "script"
	traitInline             = "inline"
	traitUnknownProgram     = "unknown-program"
	traitAlteredEnvironment = "altered-environment"
	traitRunsDownload       = "runs-download"
	traitWaitsForInput      = "waits-for-input"
	traitNeedsTerminal      = "needs-terminal"
	traitForkBomb           = "fork-bomb"
	traitErasesData         = "erases-data"
	traitLocalCluster       = "local-cluster"
	traitDryRun             = "dry-run"
	traitHelp               = "help"
)
