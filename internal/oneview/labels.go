package oneview

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

const labelTries = 3

func readLabels(ctx context.Context, c *client.Client, uri string) (doc jsondoc.Object, _ []jsondoc.Object, err error) {
	if doc, err = c.Get(ctx, LabelSets.Collection+uri); err != nil {
		return nil, nil, err
	}
	if doc["labels"] == nil && doc["resourceUri"] == nil {
		return nil, nil, errors.New("the reply has neither the object's URI nor its labels")
	}
	labels, err := jsondoc.ObjectsIn(doc["labels"], "labels")
	return doc, labels, err
}

// Labels returns the names of an object's labels.
func Labels(ctx context.Context, c *client.Client, uri string) (names []string, _ error) {
	_, labels, err := readLabels(ctx, c, uri)
	for _, label := range labels {
		names = append(names, label.String("name"))
	}
	return names, err
}

// Relabel puts names in place of those of an object's labels that are ours, and keeps the others.
func Relabel(ctx context.Context, c *client.Client, uri string, isOurs func(string) bool, names ...string) (err error) {
	for range labelTries {
		err = relabelOnce(ctx, c, uri, isOurs, names)
		if !errors.Is(err, client.ErrStale) && !errors.Is(err, client.ErrUncertain) {
			break
		}
	}
	return err
}

func relabelOnce(ctx context.Context, c *client.Client, uri string, isOurs func(string) bool, names []string) error {
	doc, held, err := readLabels(ctx, c, uri)
	if err != nil {
		return err
	}
	labels := slices.DeleteFunc(slices.Clone(held), func(label jsondoc.Object) bool {
		return isOurs(label.String("name"))
	})
	for _, name := range names {
		if name != "" {
			labels = append(labels, jsondoc.Object{"name": name})
		}
	}
	doc["resourceUri"] = uri
	doc.SetObjects("labels", labels)
	request := client.Request{Method: http.MethodPut, URI: LabelSets.Collection + uri, Body: doc, ETag: doc.String("eTag")}
	switch {
	case len(names) == 0 && len(labels) == len(held):
		return nil
	case len(labels) == 0:
		request.Method, request.Body = http.MethodDelete, nil
	case len(held) == 0:
		request.Method, request.URI = http.MethodPost, LabelSets.Collection
	}
	_, err = c.Write(ctx, request)
	return err
}
