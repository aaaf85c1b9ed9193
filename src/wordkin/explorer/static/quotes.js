// Puts a page's sentences in place of the link to them. If that fails, the link stays.

import { replaceParts } from "./requests.js";

replaceParts(document.querySelector("#quotes a").href, ["#quotes"]).catch(() => {});
