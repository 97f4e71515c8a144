package main

import "runtime/debug"

// currentVersion is the tag or commit that Go stamps on a build made in a checkout.
func currentVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return "surtido " + build.Main.Version
	}
	return "surtido"
}
