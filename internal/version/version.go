// Package version says which build of steer is running.
package version

import (
	"cmp"
	"runtime"
	"runtime/debug"
	"strings"
)

// Release is set by scripts/release, or by a packager, with -ldflags -X.
var Release string

// Unknown is the version of a build that recorded nothing about its source.
const Unknown = "devel"

// Info describes a build.
type Info struct {
	Version  string `json:"version"`
	Commit   string `json:"commit"`   // empty if the build did not record it
	Modified bool   `json:"modified"` // the checkout is known to have had uncommitted changes
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// Current describes the running program.
func Current() Info {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		build = &debug.BuildInfo{}
	}
	return describe(Release, build)
}

func describe(release string, build *debug.BuildInfo) Info {
	module := build.Main.Version
	if build.Main.Replace != nil {
		module = build.Main.Replace.Version
	}
	if module == "(devel)" {
		module = ""
	}
	info := Info{
		Version:  cmp.Or(release, module, Unknown),
		Go:       runtime.Version(),
		Platform: runtime.GOOS + "/" + runtime.GOARCH,
	}
	for _, setting := range build.Settings {
		switch setting.Key {
		case "vcs.revision":
			info.Commit = setting.Value
		case "vcs.modified":
			info.Modified = setting.Value == "true"
		}
	}
	return info
}

// String is one line, such as "v1.2.0 (commit 0123456789ab, go1.26.0, linux/amd64)".
func (i Info) String() string {
	var details []string
	if i.Commit != "" {
		details = append(details, "commit "+i.Commit[:min(12, len(i.Commit))])
	}
	if i.Modified {
		details = append(details, "with uncommitted changes")
	}
	return i.Version + " (" + strings.Join(append(details, i.Go, i.Platform), ", ") + ")"
}
