package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeSpan    = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)#\s]*)(?:#([^)\s]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors returns the page's headings as GitHub names them.
func (p page) anchors() []string {
	var anchors []string
	for _, h := range heading.FindAllStringSubmatch(p.prose, -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return anchors
}

func TestDocsLinksResolve(t *testing.T) {
	pages := manual(t)
	for _, p := range pages {
		if p.name != "README.md" && !strings.Contains(pages[0].prose, "]("+p.name+")") {
			t.Errorf("the README doesn't link to %s", p.name)
		}
		for _, l := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
			target, anchor := p.name, l[2]
			if strings.Contains(l[1], "://") {
				continue
			} else if l[1] != "" {
				target = filepath.Join(filepath.Dir(p.name), l[1])
			}
			if _, err := os.Stat(filepath.Join(repoRoot, target)); err != nil {
				t.Errorf("%s links to %s, which doesn't exist", p.name, target)
			} else if anchor != "" && !slices.Contains(readPage(t, target).anchors(), anchor) {
				t.Errorf("%s links to #%s, which is no heading of %s", p.name, anchor, target)
			}
		}
	}
}
