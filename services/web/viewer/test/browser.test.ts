// Tests the viewer in Chromium against a real reeld. The files share one process and one
// browser.

import "./browser/watching.js";
import "./browser/aim.js";
import "./browser/axes.js";
import "./browser/growth.js";
import "./browser/former_names.js";
import "./browser/kill_cams.js";
import "./browser/edge_cases.js";
import "./browser/phone.js";
import "./browser/listing.js";
import "./browser/live.js";
import "./browser/files.js";
import "./browser/access.js";
import "./browser/rounds.js";
import "./browser/sharing.js";
import "./browser/floors.js";
import "./browser/first_person.js";
import "./browser/cameras.js";
import "./browser/review.js";
import "./browser/firefox.js";
