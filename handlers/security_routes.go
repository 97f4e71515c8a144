package handlers

import (
	"surtido/store/model"
	console "surtido/views/security"
	"surtido/web"
)

// securityRoutes gives each page of the security console its socket and, if it has actions, their target.
func (s *screens) securityRoutes() []web.Route {
	guard := s.store.Security
	routes := []web.Route{
		exportRoute(console.JournalPath, model.ManageSecurity, s.exportJournal),
		exportRoute(console.AlertsPath, model.ManageSecurity, consoleExport(guard.Alerts, console.AlertSheet())),
		exportRoute(console.SessionsPath, model.ManageSecurity, consoleExport(guard.Sessions, console.SessionSheet())),
		exportRoute(console.BlockedPath, model.ManageSecurity, consoleExport(guard.BlockedUsers, console.BlockedSheet())),
		exportRoute(console.DevicesPath, model.ManageSecurity, consoleExport(guard.Devices, console.DeviceSheet())),
		exportRoute(console.SignInsPath, model.ManageSecurity, consoleExport(guard.FailedSignIns, console.SignInSheet())),
	}
	for _, page := range []struct {
		path    string
		read    consoleScreen
		actions bool
		topics  []string
	}{
		{console.AlertsPath, consoleList(guard.Alerts, console.Alerts), false, nil},
		{console.AlertsPath + "/alerts/{alert}", s.readCase, true, []string{model.TopicJournal, model.TopicSignIns}},
		{console.SessionsPath, consoleList(guard.Sessions, console.Sessions), false, []string{model.TopicSignIns}},
		{console.SessionsPath + "/{session}", s.readCase, true, []string{model.TopicJournal, model.TopicSignIns}},
		{console.BlockedPath, consoleList(guard.BlockedUsers, console.Blocked), true, nil},
		{console.DevicesPath, consoleList(guard.Devices, console.Devices), false, []string{model.TopicSignIns}},
		{console.SignInsPath, consoleList(guard.FailedSignIns, console.SignIns), false, []string{model.TopicSignIns}},
		{console.JournalPath, s.readJournal, false, []string{model.TopicJournal}},
		{console.JournalPath + "/{entry}", s.readEntry, true, nil},
	} {
		routes = append(routes,
			web.Handle("GET "+page.path, model.ManageSecurity, s.showConsole(page.read)),
			web.Socket("GET "+page.path+console.LiveSuffix, model.ManageSecurity, s.followConsole(page.read, page.topics...)))
		if page.actions {
			routes = append(routes, web.Handle("POST "+page.path, model.ManageSecurity, s.actInConsole(page.read)))
		}
	}
	return routes
}
