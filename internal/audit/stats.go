package audit

import (
	"cmp"
	"slices"
	"time"

	"example.com/steer/internal/call"
)

// Tally counts the calls of one day, host or rule.
type Tally struct {
	Name     string `json:"name"`
	Calls    int    `json:"calls"`
	Stops    int    `json:"stops"` // Denies and Asks
	Denies   int    `json:"denies"`
	Asks     int    `json:"asks"`
	Rewrites int    `json:"rewrites"`
	Notes    int    `json:"notes"`
	Errors   int    `json:"errors"`
	Observed int    `json:"observed"` // stops that observe mode did not enforce
}

// Stats counts tool calls. Days are local and in order; hosts and rules come
// with the most stops first.
type Stats struct {
	Total Tally   `json:"total"`
	Days  []Tally `json:"days"`
	Hosts []Tally `json:"hosts"`
	Rules []Tally `json:"rules"`
}

// Count tallies the tool calls that f selects, each once: by its pre-tool line.
// A rule is also credited with the notes that it gave after a call.
func Count(f Filter, progress Progress) (*Stats, error) {
	var total Tally
	days, hosts, rules := tallies{}, tallies{}, tallies{}
	var day []byte
	err := eachRecord(f, progress, func(r *record, _ line) error {
		if !r.isRealCall() {
			return nil
		}
		if r.is(call.PreTool) {
			day = r.when().Local().AppendFormat(day[:0], time.DateOnly)
			total.add(r)
			days.of(day).add(r)
			hosts.of(unquote(r.host)).add(r)
		}
		if r.is(call.PreTool) || r.is(call.PostTool) {
			r.eachRule(func(name []byte) { rules.of(name).add(r) })
		}
		return nil
	})
	byName := func(a, b Tally) int { return cmp.Compare(a.Name, b.Name) }
	byStops := func(a, b Tally) int {
		return cmp.Or(b.Stops+b.Observed-a.Stops-a.Observed, b.Calls-a.Calls, byName(a, b))
	}
	return &Stats{total, days.sorted(byName), hosts.sorted(byStops), rules.sorted(byStops)}, err
}

func (t *Tally) add(r *record) {
	t.Calls++
	switch string(unquote(r.outcome)) {
	case "deny":
		t.Denies++
	case "ask":
		t.Asks++
	case "rewrite":
		t.Rewrites++
	case "context":
		t.Notes++
	case "error":
		t.Errors++
	}
	t.Stops = t.Denies + t.Asks
	if IsStop(string(unquote(r.observed))) {
		t.Observed++
	}
}

// IsStop reports whether an outcome interrupts the agent.
func IsStop(outcome string) bool { return outcome == "deny" || outcome == "ask" }

type tallies map[string]*Tally

func (all tallies) of(name []byte) *Tally {
	t := all[string(name)]
	if t == nil {
		t = &Tally{Name: string(name)}
		all[t.Name] = t
	}
	return t
}

func (all tallies) sorted(compare func(a, b Tally) int) []Tally {
	list := make([]Tally, 0, len(all))
	for _, t := range all {
		list = append(list, *t)
	}
	slices.SortFunc(list, compare)
	return list
}
