// Package guard runs a call through the analyser and the policy, and owns the
// final verdict: what the host can carry out, grants, checkpoints, the log, and
// what happens when steer itself is in trouble.
package guard

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"

	"example.com/steer/internal/call"
	"example.com/steer/internal/effect"
	"example.com/steer/internal/host"
	"example.com/steer/internal/policy"
	"example.com/steer/internal/workspace"
)

// CanaryCommand is denied by self-protection under every config, and harmless
// if it runs: no stopped call has that code.
const CanaryCommand = "steer allow doctor-canary"

// Guard judges calls made in one workspace. It is not safe for concurrent use.
type Guard struct {
	Policy    *policy.Policy
	Workspace *workspace.Workspace

	FailClosed bool // from the policy; --fail-closed sets it too
	Unattended bool // from STEER_UNATTENDED: nobody is there to answer an ask

	brief bool // give up on a call that takes long, with effect.ErrNotBrief
	start string
	steer func() string
	hosts []hostAbilities // nearly always one
}

type hostAbilities struct {
	name      string
	abilities call.Abilities
}

// Open loads a policy and finds the workspace of its start folder.
func Open(s policy.Sources) *Guard {
	p := policy.Load(s)
	return &Guard{
		Policy: p, Workspace: workspace.Open(s.Start, p.Settings),
		FailClosed: p.FailClosed, Unattended: os.Getenv("STEER_UNATTENDED") == "1",
		start: s.Start, steer: sync.OnceValue(ownName),
	}
}

// Judgement is what the policy makes of a call.
type Judgement struct {
	Analysis *effect.Analysis // of the call as it was made; empty if Err is set
	Err      error            // a *call.LimitError: the call was not judged

	// Decision holds every hit, enforced or not, those on the rewritten call too.
	Decision policy.Decision
	Rules    []string

	Action   call.Action  // what is enforced, before it is fitted to the host
	Verdict  call.Verdict // what the host is told
	Observed call.Action  // the stronger action that observe mode did not enforce
	Stateful bool         // it rests on what the disk or git held

	call      *call.Call
	abilities call.Abilities
	set       map[string]any   // what the enforced rewrites change
	rewritten *effect.Analysis // nil unless set has a field
	enforced  []policy.Hit     // with steer's own objections, which have no rule
}

// Judge says what the hook would answer, but for grants and codes. It has no side effects.
func (g *Guard) Judge(c *call.Call) Judgement {
	j := g.assess(c)
	j.Verdict = g.settle(&j, rehearsal{needsLoss: g.Unattended && j.Action == call.Ask}).Verdict
	return j
}

// assess applies the rules and the failure mode.
func (g *Guard) assess(c *call.Call) Judgement {
	g.Workspace.BeginCall()
	reads := g.Workspace.StateReads()
	j := Judgement{call: c, abilities: g.abilitiesOf(c.Host)}
	if j.Err = g.decide(&j); j.Err != nil {
		j.Analysis, j.Action = &effect.Analysis{Call: c, Workspace: g.Workspace}, call.Deny
		return j
	}
	for _, hit := range j.Decision.Hits {
		if !slices.Contains(j.Rules, hit.Rule) {
			j.Rules = append(j.Rules, hit.Rule)
		}
		if hit.Unsure && g.FailClosed {
			hit.Action = call.Deny
		}
		if g.enforces(hit) {
			j.enforced = append(j.enforced, hit)
		} else {
			j.Observed = max(j.Observed, hit.Action)
		}
	}
	if g.FailClosed && c.Event != call.PostTool {
		j.enforced = append(j.enforced, g.closedModeObjections(j.Analysis)...)
	}
	if j.Action = strongest(j.enforced); j.Observed <= j.Action {
		j.Observed = call.Allow
	}
	j.Stateful = g.Workspace.StateReads() != reads
	return j
}

func (g *Guard) enforces(hit policy.Hit) bool { return !g.Policy.Observe || hit.Floor || hit.Locked }

func (g *Guard) decide(j *Judgement) (err error) {
	c := j.call
	if j.Analysis, j.Decision, err = g.consult(c); err != nil {
		return err
	}
	if c.Event == call.PostTool {
		return g.keepNotes(j)
	}
	if j.set = g.rewriteOf(j); len(j.set) == 0 {
		return nil
	}
	var again policy.Decision
	j.rewritten, again, err = g.consult(withInput(c, j.set))
	addHits(&j.Decision, again)
	if limit, ok := errors.AsType[*call.LimitError](err); ok {
		return &call.LimitError{Limit: "once rewritten, " + limit.Limit}
	}
	return err
}

// rewriteOf returns what the enforced rewrites change. The decision's own Set
// is empty beside a deny, which a grant may lift, and includes rewrites that are
// only observed; then the policy is asked again without the other rules that fired.
func (g *Guard) rewriteOf(j *Judgement) map[string]any {
	d := j.Decision
	others := slices.DeleteFunc(slices.Clone(d.Hits), func(hit policy.Hit) bool { return hit.Action == call.Rewrite && g.enforces(hit) })
	switch {
	case len(others) == len(d.Hits):
		return nil
	case d.Action != call.Deny && !g.Policy.Observe:
		return d.Set
	}
	for _, entry := range g.Policy.Rules() {
		if entry.On && slices.ContainsFunc(others, func(hit policy.Hit) bool { return hit.Rule == entry.Rule.Name }) {
			entry.On = false
			defer func() { entry.On = true }()
		}
	}
	return g.Policy.Decide(j.Analysis, g.options(j.call)).Set
}

func (g *Guard) consult(c *call.Call) (*effect.Analysis, policy.Decision, error) {
	analyse := effect.Analyse
	if g.brief {
		analyse = effect.AnalyseBriefly
	}
	a, err := analyse(c, g.Workspace)
	if err != nil {
		return nil, policy.Decision{}, err
	}
	return a, g.Policy.Decide(a, g.options(c)), nil
}

// keepNotes leaves only notes in the decision on a call that has run, and adds
// those that the host could not take beforehand.
func (g *Guard) keepNotes(j *Judgement) error {
	d := &j.Decision
	if j.abilities.Notes == call.NoteAfterCall {
		made := *j.call
		made.Event = call.PreTool
		_, earlier, err := g.consult(&made)
		if err != nil {
			return err
		}
		d.Hits = append(d.Hits, earlier.Hits...)
	}
	d.Hits = having(d.Hits, call.Context)
	d.Action, d.Set = strongest(d.Hits), nil
	return nil
}

// addHits adds what the rules say about a rewritten call. A second rewrite is
// not applied, and a rule that has spoken is heard again only if it is stricter.
func addHits(d *policy.Decision, again policy.Decision) {
	for _, hit := range again.Hits {
		i := slices.IndexFunc(d.Hits, func(first policy.Hit) bool { return first.Rule == hit.Rule })
		if hit.Action == call.Rewrite || i >= 0 && d.Hits[i].Action >= hit.Action {
			continue
		}
		hit.Seen = slices.Clone(hit.Seen)
		if len(hit.Seen) > 0 {
			hit.Seen[0] = "once rewritten, " + hit.Seen[0]
		}
		d.Hits = append(d.Hits, hit)
		d.Action = max(d.Action, hit.Action)
	}
	if d.FactErr == nil {
		d.FactErr = again.FactErr
	}
}

func withInput(c *call.Call, set map[string]any) *call.Call {
	input := map[string]any{}
	maps.Copy(input, c.Input)
	maps.Copy(input, set)
	changed := *c
	host.Rebuild(&changed, input)
	return &changed
}

func strongest(hits []policy.Hit) (action call.Action) {
	for _, hit := range hits {
		action = max(action, hit.Action)
	}
	return action
}

func having(hits []policy.Hit, actions ...call.Action) []policy.Hit {
	return slices.DeleteFunc(slices.Clone(hits), func(hit policy.Hit) bool { return !slices.Contains(actions, hit.Action) })
}

func (g *Guard) options(c *call.Call) policy.Options {
	return policy.Options{Abilities: g.abilitiesOf(c.Host), Steer: g.steer}
}

// abilitiesOf degrades nothing for a caller that is no host, such as the gate.
func (g *Guard) abilitiesOf(name string) call.Abilities {
	if i := slices.IndexFunc(g.hosts, func(h hostAbilities) bool { return h.name == name }); i >= 0 {
		return g.hosts[i].abilities
	}
	abilities, known := host.Abilities(name, g.start)
	if !known {
		abilities = call.Abilities{Ask: true, Rewrite: true, Notes: call.NoteBeforeCall}
	}
	g.hosts = append(g.hosts, hostAbilities{name, abilities})
	return abilities
}

// ownName returns "steer" if that runs this program or a copy of it, and
// otherwise its path. Another tool has the same name.
func ownName() string {
	self, err := os.Executable()
	if err != nil {
		return "steer"
	}
	if found, err := exec.LookPath("steer"); err == nil {
		mine, myErr := os.Stat(self)
		theirs, theirErr := os.Stat(found)
		if myErr == nil && theirErr == nil && mine.Size() == theirs.Size() {
			return "steer"
		}
	}
	return self
}
