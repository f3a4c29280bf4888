#pragma once

#include "idmill/alphabet.hpp"
#include "idmill/build.hpp"
#include "idmill/chars.hpp"
#include "idmill/error.hpp"
#include "idmill/form.hpp"
#include "idmill/kind.hpp"
#include "idmill/names.hpp"
#include "idmill/result.hpp"
#include "idmill/timestamp.hpp"
#include "idmill/type_id.hpp"
#include "idmill/ulid.hpp"
#include "idmill/uuid.hpp"
