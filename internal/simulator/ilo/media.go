package ilo

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

const (
	mediaPath = "/redfish/v1/Managers/1/VirtualMedia"
	cdPath    = mediaPath + "/2"
)

// Media is what an iLO has ready for its server's next boot.
type Media struct {
	// Image is the URL that is mounted, and BootOnce the target of a one-time boot. Either may be empty.
	Image, BootOnce string
}

// MediaOf is for a server's URI.
func (s *Family) MediaOf(serverURI string) Media {
	s.LockFor("ILOMedia")
	defer s.Unlock()
	return s.media[serverURI]
}

func (s *Family) serveMedia() {
	s.serve(http.MethodGet, mediaPath, func(*call) core.Reply {
		return ok(link(mediaPath).Set(core.Object{"Members": []core.Object{link(mediaPath + "/1"), link(cdPath)}}))
	})
	s.serve(http.MethodGet, mediaPath+"/1", func(*call) core.Reply { return ok(medium(mediaPath+"/1", "", "Floppy", "USBStick")) })
	s.serve(http.MethodGet, cdPath, func(c *call) core.Reply {
		return ok(medium(cdPath, s.media[c.server.URI()].Image, "CD", "DVD"))
	})
	s.serve(http.MethodPost, cdPath+"/Actions/VirtualMedia.InsertMedia", s.insert)
	s.serve(http.MethodPost, cdPath+"/Actions/VirtualMedia.EjectMedia", s.eject)
	s.serve(http.MethodPatch, systemPath, s.overrideBoot)
	s.activity.AfterBoot = append(s.activity.AfterBoot, s.useOverride)
}

func medium(path, image string, types ...string) core.Object {
	return link(path).Set(core.Object{
		"Image": image, "Inserted": image != "", "MediaTypes": types, "WriteProtected": true,
	})
}

func (c *call) decode() (body core.Object, valid bool) {
	err := json.Unmarshal(c.body, &body)
	return body, err == nil && body != nil
}

var malformed = refusal(http.StatusBadRequest, "Base.1.18.MalformedJSON")

// insert never fetches the image. One on a host in .invalid stands for one that cannot be fetched.
func (s *Family) insert(c *call) core.Reply {
	body, valid := c.decode()
	image, err := url.Parse(body.Text("Image"))
	licence, media := c.server.Text("mpLicenseType"), s.media[c.server.URI()]
	switch {
	case !valid, err != nil, image.Host == "":
		return malformed
	case c.server.Text("mpModel") == "iLO4":
		return refusal(http.StatusBadRequest, "Base.1.18.ActionNotSupported")
	case licence != "" && !strings.Contains(licence, "Advanced"):
		return refusal(http.StatusBadRequest, "iLO.2.30.LicenseKeyRequired")
	case media.Image != "":
		return refusal(http.StatusBadRequest, "iLO.2.30.MaxVirtualMediaConnectionEstablished")
	case !strings.HasSuffix(image.Hostname(), ".invalid"):
		media.Image = body.Text("Image")
		s.media[c.server.URI()] = media
	}
	return succeeded()
}

func (s *Family) eject(c *call) core.Reply {
	media := s.media[c.server.URI()]
	if _, valid := c.decode(); !valid {
		return malformed
	}
	if media.Image == "" {
		return refusal(http.StatusBadRequest, "iLO.2.30.NoVirtualMediaConnectionAvailable")
	}
	s.media[c.server.URI()] = Media{BootOnce: media.BootOnce}
	return succeeded()
}

func (s *Family) overrideBoot(c *call) core.Reply {
	body, valid := c.decode()
	boot, media := body.Child("Boot"), s.media[c.server.URI()]
	target, enabled := boot.Text("BootSourceOverrideTarget"), boot.Text("BootSourceOverrideEnabled")
	known := slices.Contains([]string{"None", "Cd", "Hdd", "Usb", "Pxe", "UefiHttp"}, target)
	switch {
	case !valid, len(body) != 1, !known, enabled != "Once" && enabled != "Disabled":
		return malformed
	case view.IsRunning(c.server) && s.activity.IsBooting(c.server.URI()):
		return refusal(http.StatusBadRequest, "iLO.2.30.UnableToModifyDuringSystemPOST")
	case enabled == "Once":
		media.BootOnce = target
	default:
		media.BootOnce = ""
	}
	s.media[c.server.URI()] = media
	return succeeded()
}

func (s *Family) bootOverride(server core.Object) core.Object {
	if target := s.media[server.URI()].BootOnce; target != "" {
		return core.Object{"BootSourceOverrideTarget": target, "BootSourceOverrideEnabled": "Once"}
	}
	return core.Object{"BootSourceOverrideTarget": "None", "BootSourceOverrideEnabled": "Disabled"}
}

func (s *Family) useOverride(serverURI string) {
	media := s.media[serverURI]
	if image, err := url.Parse(media.Image); err == nil && media.Image != "" && media.BootOnce == "Cd" {
		s.activity.NoteImageBoot(serverURI, image.Scheme+"://"+image.Host+image.Path)
	}
	s.media[serverURI] = Media{Image: media.Image}
}
