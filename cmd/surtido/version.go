package main

import "runtime/debug"

// version is set by `make dist`.
var version string

// currentVersion is the release, or else the tag or commit that Go stamps on a build made in a checkout.
func currentVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		return "surtido " + build.Main.Version
	}
	return "surtido " + version
}
