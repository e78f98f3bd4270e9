// Package policy lays config files over the built-in rules, keeps a project
// from loosening them unasked, and decides what they say about a call.
package policy

import (
	"time"

	"example.com/steer/internal/call"
	"example.com/steer/internal/effect"
	"example.com/steer/internal/rule"
	"example.com/steer/internal/workspace"
)

// Sources says where a policy comes from.
type Sources struct {
	Start string // the folder in which the host was started
	Only  string // this file alone, without built-ins
	Extra string // one more layer, with the standing of the user's file

	// With UseProject, Project stands in for the project files on disk.
	Project    []File
	UseProject bool

	TrustProject bool // project files need no pin
}

// File is a project file that is not read from disk. Path is where it would lie.
type File struct {
	Path string
	Data []byte
}

// Policy is the effect of all layers together.
type Policy struct {
	Problems []rule.Problem
	Hash     string

	FailClosed, Observe bool
	Settings            workspace.Settings
	PendingTrust        []string

	Gate struct {
		Checks        []Check
		ProtectedWarn bool
	}
	ApproveScripts bool
	Undo           struct {
		MaxAge   time.Duration
		MaxBytes int64
	}
	LogMaxBytes int64
}

// Check is a command that the gate runs.
type Check struct {
	Command string
	Trusted bool
}

// Options describe the host for which a call is decided.
type Options struct {
	Abilities call.Abilities
	Steer     func() string
}

// Decision is what the rules say about a call.
type Decision struct {
	Action   call.Action
	Hits     []Hit
	Set      map[string]any
	HeldBack []string
	FactErr  error
}

// Hit is one rule that fired.
type Hit struct {
	Rule    string
	Action  call.Action
	Message string
	Seen    []string

	Floor, Locked, Grantable, Unsure bool

	Segments []*effect.Segment
	Effects  []*effect.Effect
}

// Load reads the layers.
func Load(Sources) *Policy { return &Policy{} }

// Decide applies the rules.
func (p *Policy) Decide(*effect.Analysis, Options) Decision { return Decision{} }

// Nearest names the rule that came closest to firing.
func (p *Policy) Nearest(*effect.Analysis, Options) (name, failedCondition string, ok bool) {
	return "", "", false
}

// Contract states the policy in prose.
func (p *Policy) Contract(string, call.Abilities) string { return "" }
