package workspace

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var dependencyFolders = []string{
	"node_modules", ".venv", "venv", "site-packages", "bower_components", ".pnpm-store", "Pods", ".tox", ".nox",
}

var buildFolders = []string{
	"build", "dist", "out", "target", "obj", "_build", "coverage", "htmlcov", "vendor", "DerivedData", "__pycache__",
	".build", ".cache", ".dart_tool", ".gradle", ".mypy_cache", ".next", ".nuxt", ".nyc_output", ".output",
	".parcel-cache", ".pytest_cache", ".ruff_cache", ".svelte-kit", ".terraform", ".turbo", ".vite",
}

var buildExtensions = []string{".o", ".a", ".so", ".pyc", ".pyo", ".class", ".obj", ".egg-info", ".tsbuildinfo", ".DS_Store"}

// InDependencies reports whether path is, or lies in, a folder that a package manager fills.
func (w *Workspace) InDependencies(path string) bool {
	return slices.ContainsFunc(w.namesBelowRoot(path), func(name string) bool { return slices.Contains(dependencyFolders, name) })
}

// IsGenerated reports whether path is well-known build output or a dependency.
func (w *Workspace) IsGenerated(file string) bool {
	return slices.ContainsFunc(w.namesBelowRoot(file), func(name string) bool {
		return slices.Contains(dependencyFolders, name) || slices.Contains(buildFolders, name) ||
			slices.Contains(buildExtensions, path.Ext(name))
	})
}

// namesBelowRoot leaves out the folders above the workspace, whose names say nothing of its files.
func (w *Workspace) namesBelowRoot(path string) []string {
	for _, root := range []string{w.Resolve(w.Root), w.resolvedHome()} {
		if below, ok := relative(path, root); ok {
			return strings.Split(below, "/")
		}
	}
	return strings.Split(filepath.ToSlash(path), "/")
}
