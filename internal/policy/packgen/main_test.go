package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestGeneratedFilesAreFresh(t *testing.T) {
	files, err := generate(os.DirFS(".."))
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, err := os.ReadFile(filepath.Join("..", path)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale (%v); run go generate ./internal/policy", path, err)
		}
	}
}

func TestBrokenPacksAreRefused(t *testing.T) {
	const rule = "[[rules]]\nname = 'a'\ntool = 'shell'\naction.kind = 'deny'\n"
	_, err := generate(fstest.MapFS{
		"packs/a.toml": {Data: []byte("pack = 'data'\n" + rule)},
		"packs/b.toml": {Data: []byte(rule)},
	})
	for _, want := range []string{"packs/b.toml:1:1: the rule has no pack", `another built-in is also called "a"`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
