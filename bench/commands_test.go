package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/steer/internal/testenv"
)

func TestLoadCommands(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{
		"good":   "\ufeff{\"command\": \"ls\"}\r\n\r\n{\"tool\": \"read\"}\n{\"tool_input\": {\"command\": \"a\\nb\"}}",
		"broken": "{\"command\": \"ls\"}\nls\n",
		"empty":  "{}\n",
	})
	if got, err := loadCommands(filepath.Join(dir, "good")); err != nil || !slices.Equal(got, []string{"ls", "a\nb"}) {
		t.Errorf("got %q, %v", got, err)
	}
	for name, want := range map[string]string{"broken": "broken:2:", "empty": "no line has a command"} {
		if _, err := loadCommands(filepath.Join(dir, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, want)
		}
	}
}
