import { test } from "@playwright/test";
import { benchLab } from "etabli/playwright";

const { lab, ...options } = JSON.parse(process.env.ETABLI_REGRESS);

benchLab(test, lab, options);
