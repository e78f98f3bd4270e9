package effect

import (
	"strconv"
	"strings"

	"example.com/steer/internal/workspace"
)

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
	{Name: "traits", Type: List, Values: []string{
		traitRemote, traitScript, traitInline, traitUnknownProgram, traitAlteredEnvironment, traitRunsDownload,
		traitWaitsForInput, traitNeedsTerminal, traitForkBomb, traitErasesData, traitLocalCluster, traitDryRun, traitHelp,
	}},
}

var effectFields = []Field{
	{Name: "kind", Type: Text, Values: []string{kindRead, kindWrite, kindDelete, kindSend, kindGit}},
	{Name: "how", Type: List, Values: []string{
		howFile, howSearch, howLines, howVariable, howEnvironment, howCredential,
		howReplace, howAppend, howEdit, howCreate, howCopy, howLink, howSeed, howMode, howRemove, howMove, howTrash,
		howRequest, howUpload, howChange, howDiscard, howStage, howPush, howForce, howLease, howDelete, howTags, howHardReset,
	}},
	{Name: "via", Type: Text, Values: []string{viaTool, viaShell, viaPython, viaNode, viaRuby, viaPerl}},
	{Name: "to", Type: Text},
	{Name: "recursive", Type: Bool},
	{Name: "wildcard", Type: Bool},
	{Name: "path", Type: List, Cost: ReadsDisk},
	{Name: "zone", Type: Text, Cost: ReadsDisk, Values: []string{
		string(workspace.Inside), string(workspace.Scratch), string(workspace.Outside), string(workspace.Remote), string(workspace.Unknown),
	}},
	{Name: "place", Type: List, Cost: ReadsDisk, Values: []string{
		placeVital, placeDevice, placeSteer, placeDependency, placeProtectedFile, placeProtectedBranch, placeLoopback, placeAllowedHost,
	}},
	{Name: "exists", Type: Bool, Cost: ReadsDisk},
	{Name: "flaws", Type: List, Cost: RunsGit, Values: []string{
		flawSecret, flawHookRemoved, flawUnreadableSettings,
		"skipped-test", "emptied-test", "removed-assertions", "ignored-ci-failure", "verification-bypass",
	}},
	{Name: "secret", Type: Bool, Cost: RunsGit},
	{Name: "unsaved", Type: Bool, Cost: RunsGit},
}

// Field returns a field of the segment. An error means that the fact can't be had.
func (s *Segment) Field(name string) (Value, error) {
	switch name {
	case "head":
		return TextValue(s.Head), nil
	case "args":
		return listValue(s.Args), nil
	case "subcommand":
		return listValue(s.Subcommand), nil
	case "flags":
		return listValue(s.Flags), nil
	case "options":
		return listValue(s.Options), nil
	case "operands":
		return listValue(s.Operands), nil
	case "wrappers":
		return listValue(s.Wrappers), nil
	case "env":
		return listValue(s.Env), nil
	case "traits":
		return listValue(s.Traits), nil
	case "pipeline_start":
		return boolValue(s.PipelineStart), nil
	case "depth":
		return Value{Type: Number, Text: strconv.Itoa(s.Depth)}, nil
	case "in_workspace":
		return boolValue(s.inWorkspace()), nil
	}
	return Value{}, nil
}

// Field returns a field of the effect, or of its segment for "segment.NAME". An
// error means that the fact can't be had.
func (e *Effect) Field(name string) (Value, error) {
	switch name {
	case "kind":
		return TextValue(e.Kind), nil
	case "how":
		return listValue(e.hows()), nil
	case "via":
		return TextValue(e.Via), nil
	case "to":
		return TextValue(e.To), nil
	case "recursive":
		return boolValue(e.Recursive), nil
	case "wildcard":
		return boolValue(e.Wildcard), nil
	case "path":
		return listValue(e.spellings()), nil
	case "zone":
		return TextValue(string(e.Zone())), nil
	case "exists":
		return boolValue(e.exists()), nil
	case "flaws":
		return listValue(e.flaws()), nil
	case "place":
		places, err := e.places()
		return listValue(places), err
	case "secret":
		secret, err := e.isSecret()
		return boolValue(secret), err
	case "unsaved":
		loss, err := e.lost()
		return boolValue(!loss.Empty()), err
	}
	if field, ofSegment := strings.CutPrefix(name, "segment."); ofSegment && e.Segment != nil {
		return e.Segment.Field(field)
	}
	return Value{}, nil
}

// TextValue returns text as a value, which is missing if it is empty.
func TextValue(text string) Value {
	if text == "" {
		return Value{}
	}
	return Value{Type: Text, Text: text}
}

func listValue(list []string) Value { return Value{Type: List, List: list} }

func boolValue(b bool) Value { return Value{Type: Bool, Bool: b} }
