package effect

// Type is the type of a field's value.
type Type uint8

// The types. A missing value is the zero Value.
const (
	Missing Type = iota
	Text
	List
	Bool
	Number
)

// Value is what a rule sees of a field. A Number is in Text, in decimal.
type Value struct {
	Type Type
	Bool bool
	Text string
	List []string
}

// Cost says what reading a field may take. A rule tests its cheapest conditions
// first, so that an ordinary call starts no process.
type Cost uint8

// The costs, cheapest first.
const (
	Free Cost = iota
	ReadsDisk
	RunsGit
)

// Field describes one thing that a rule can see. Every field is permanent.
type Field struct {
	Name   string
	Type   Type
	Cost   Cost
	Values []string // all that it can hold, if that is a closed set
}

// SegmentFields lists the fields of parsed.segments[].
func SegmentFields() []Field { return segmentFields }

// Fields lists the fields of effects[]. An effect also offers each field of its
// segment, as "segment.NAME".
func Fields() []Field { return effectFields }

var segmentFields = []Field{
	{Name: "head", Type: Text},
	{Name: "args", Type: List},
	{Name: "subcommand", Type: List},
	{Name: "flags", Type: List},
	{Name: "options", Type: List},
	{Name: "operands", Type: List},
	{Name: "wrappers", Type: List},
	{Name: "env", Type: List},
	{Name: "pipeline_start", Type: Bool},
	{Name: "depth", Type: Number},
	{Name: "in_workspace", Type: Bool, Cost: ReadsDisk},
	{Name: "traits", Type: List},
}

var effectFields = []Field{
	{Name: "kind", Type: Text, Values: []string{"read", "write", "delete", "send", "git"}},
	{Name: "how", Type: List},
	{Name: "via", Type: Text},
	{Name: "to", Type: Text},
	{Name: "recursive", Type: Bool},
	{Name: "wildcard", Type: Bool},
	{Name: "path", Type: List, Cost: ReadsDisk},
	{Name: "zone", Type: Text, Cost: ReadsDisk, Values: []string{"workspace", "scratch", "outside", "remote", "unknown"}},
	{Name: "place", Type: List, Cost: ReadsDisk},
	{Name: "exists", Type: Bool, Cost: ReadsDisk},
	{Name: "flaws", Type: List, Cost: RunsGit},
	{Name: "secret", Type: Bool, Cost: RunsGit},
	{Name: "unsaved", Type: Bool, Cost: RunsGit},
}
