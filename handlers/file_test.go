package handlers_test

import (
	"net/http"
	"strings"
	"testing"

	"surtido/handlers/handlerstest"
)

func upload(client *handlerstest.Client, body string) handlerstest.Answer {
	return client.With("Content-Type", "multipart/form-data; boundary=b").With("Accept-Language", "en").
		Do(http.MethodPost, "/files/products", strings.NewReader(body))
}

const (
	fileBegins = "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"<b>\xff.csv\"\r\n\r\n"
	fileEnds   = "\r\n--b--\r\n"
)

func TestUploadIsFollowedLiveByItsOwnerAlone(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	manager := s.SignIn("manager").With("Accept-Language", "en")
	job := upload(manager, fileBegins+"sku,name,\x00\nN1,<i>new</i>,\x00\nN2,a\x00b,"+fileEnds).Want(http.StatusSeeOther).Redirect()
	manager.Get(job).Want(http.StatusOK, "<b>\ufffd.csv", "<progress")
	s.SignIn("admin").Get(job).Want(http.StatusNotFound)

	live := manager.Watch(job + "/live")
	s.Run(s.Imports.Work)
	if preview := live.Until("<i>new"); strings.Contains(preview, "<i>") {
		t.Errorf("a cell became markup in %s", preview)
	}
	manager.Post(job+"/confirm", "pass", "2").Want(http.StatusSeeOther)
	s.Run(s.Imports.Work)
	live.Until("Finished")
	manager.Get(job+"/rejected").Want(http.StatusOK, "Row,Problem,sku,name", "3,Column name")
	manager.Get("/files/products/export?format=csv").Want(http.StatusOK, "N1,<i>new</i>")
}

func TestBadUploadsAreRefusedAndKeepNothing(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	manager := s.SignIn("manager")
	for _, body := range []string{
		"", "--b--\r\n", fileBegins + "sku,name\ncut,short", fileBegins + fileEnds, fileBegins + "sku,name" + fileEnds, fileBegins + "PK\x03\x04" + fileEnds,
	} {
		upload(manager, body).Want(http.StatusUnprocessableEntity, `type="file"`)
	}
	if jobs := s.Number(`SELECT count(*) FROM import_jobs`); jobs != 0 {
		t.Errorf("%d jobs", jobs)
	}
}
