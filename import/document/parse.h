// YAML and JSON, through libyaml.
#pragma once

#include "document/tree.h"

// Free the document whatever the result.
nfk_status nf_document_parse(const Source *source, Document *document);
