// Follows a lesson's guide as its steps say, in either language.
import { readFileSync } from "node:fs";
import { readGuide } from "../../src/core/lab/guide.ts";
import { words as en } from "../../src/messages/english.ts";
import { words as fr } from "../../src/messages/french.ts";
import { AS_A_READER, expect } from "./workbench.js";

const LABS = JSON.parse(readFileSync("dist/labs.json", "utf8"));

function stepsOf(lesson, language) {
  const files = new Map(LABS[`${lesson}-${language}`] ?? LABS[lesson]);
  return readGuide(files.get(`guide.${language}.md`) ?? files.get("guide.md")).steps;
}

export class Learner {
  /** `timeout` is how long a run or a bench may take. */
  constructor(app, language, timeout = 60_000) {
    Object.assign(this, { app, page: app.page, language, timeout, t: { en, fr }[language] });
    this.guide = this.page.getByRole("complementary", { name: this.t.guide.title });
  }

  async begin() {
    await this.page.addLocatorHandler(this.app.button(this.t.servers.approval.approve), (button) => button.click());
    await this.app.button(this.t.guide.open).click();
  }

  async bench() {
    const { app, t, timeout } = this;
    await app.button(t.bench.run).click();
    await expect(app.button(t.bench.afresh)).toBeVisible({ timeout });
  }

  async edit() {
    await this.app.button(this.t.guide.makeEdit).click();
    await this.bench();
  }

  /** By the rule of the lesson on judges. */
  async mark() {
    const { page, t } = this;
    await this.guide.getByText(t.tabs.replies, { exact: true }).click();
    await this.app.button(t.replies.topics.each).click();
    const reply = this.app.region(t.replies.theReply).getByRole("article");
    for (let at = 0; at < 24 && !(await this.guide.locator(".guide-done").isVisible()); at++)
      await page.keyboard.press(
        t.scoring.keys[/colleague/.test(await reply.innerText()) ? "right" : "wrong"],
        AS_A_READER,
      );
    this.hasMarked = true;
  }

  async reachGoal() {
    const { app, t } = this;
    const goal = app.region(t.exercise.goal);
    await expect(goal).toBeVisible();
    await expect(goal).not.toContainText(t.exercise.met);
    await this.guide.getByText(t.guide.showSolution).click();
    await this.edit();
    if (await app.button(t.review.finish).first().isVisible()) await app.button(t.review.finish).first().click();
    if (this.hasMarked) await app.button(t.exercise.gradeOwn).click();
    await expect(goal).toContainText(t.exercise.met, { timeout: this.timeout });
  }

  deeds = {
    choice: () => this.guide.locator(".guide-choice").first().click(),
    run: () => this.page.getByLabel(this.t.run.input, { exact: true }).press("Enter"),
    bench: () => this.bench(),
    review: () => this.page.locator(".grid-cell.wrong").first().click(),
    // The step's link opens it.
    context: () => {},
    edit: () => this.edit(),
    variant: () => this.app.button(this.t.experiments.tryAs("B")).click(),
    code: async () => {
      await this.page.locator(".variant-chip.selected").click();
      await this.app.button(this.t.code.open).click();
      await expect(this.page.getByRole("dialog")).toContainText("main.py");
      await this.page.keyboard.press("Escape");
    },
    program: () => expect(this.app.region(this.t.watch.faults)).toContainText("tool_calls"),
    marks: () => this.mark(),
    goal: () => this.reachGoal(),
  };

  /** Gives what each step showed once it was done. */
  async follow(lesson, afterStep = async () => {}) {
    const { app, guide, t, timeout } = this;
    const steps = stepsOf(lesson, this.language);
    const outcomes = [];
    for (const [at, { title, deed }] of steps.entries()) {
      await expect(guide.getByRole("heading", { name: title, exact: true })).toBeVisible();
      await expect(guide.locator(".guide-done")).toBeHidden();
      if (deed === null) continue;
      for (const link of await guide.locator("a[href^='#']").all()) await link.click();
      await this.deeds[deed]();
      await expect(guide.locator(".guide-done")).toBeVisible({ timeout });
      outcomes.push(await guide.getByRole("status").innerText());
      expect(outcomes.at(-1)).not.toMatch(new RegExp(`\\{\\{|${t.guide.noFigure}`));
      await afterStep(deed);
      if (at < steps.length - 1) await app.button(t.guide.nextStep, guide).click();
    }
    return outcomes;
  }
}
