// Package firmware has firmware baselines, bundles and repositories.
package firmware

import (
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-oneview/internal/lifecycle"
)

// A service pack is an image of about 10 GB.
const (
	buildTimeout  = time.Hour
	uploadTimeout = 3 * time.Hour
)

// Resources lists the package's resources.
func Resources() []func() resource.Resource {
	return []func() resource.Resource{lifecycle.NewResource(customPack()), lifecycle.NewResource(bundle()), lifecycle.NewResource(repository())}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{baselineDataSource(), repositoryDataSource()}
}
