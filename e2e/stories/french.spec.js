// A walk through every screen in French. What is checked is every text that was shown on the way.
import { writeFileSync } from "node:fs";
import { withEnglish } from "../../tests/support/english.js";
import { handInOf, SCALES, SHOP, shopkeeper, weigher } from "../../tests/support/french-lab.js";
import { deadAddress, says } from "../../tests/support/mock-engine.js";
import { Learner } from "../support/learner.js";
import { watchTexts } from "../support/shown-texts.js";
import { test as base, expect } from "../support/workbench.js";

/** “Find out which” quotes the order that the model was sent. */
const ORDER = /Call the tool peser .* in text\./;
/** Monaco's French pack has no names for these keys. */
const MONACO_KEYS = /(Enter|Escape)\)$/;
/** The log makes these up at random, so one may spell a word. */
const CALL_ID = /^[a-z0-9]{6}-\d+$/;

/** The page as a French user handles it. */
class Walk {
  /** The text of what was exported. */
  exported = [];

  constructor(app) {
    this.app = app;
    this.page = app.page;
  }

  async press(...names) {
    for (const name of names) await this.page.getByRole("button", { name, exact: true }).first().click();
  }

  async see(text) {
    await expect(this.page.getByText(text).filter({ visible: true }).first()).toBeVisible();
  }

  /** Opens a dialog by these buttons, waits for a text in it, and closes it. */
  async visit(names, text) {
    await this.press(...names);
    await this.see(text);
    await this.app.button("Fermer", this.app.dialog).click();
  }

  /** Opens each menu on screen in turn. */
  menus() {
    return this.page.evaluate(async () => {
      for (const menu of document.querySelectorAll("[popover]")) {
        if (!menu.isConnected) continue;
        menu.showPopover();
        await new Promise(requestAnimationFrame);
        menu.hidePopover();
      }
    });
  }

  async tab(name) {
    await this.press(/^Inspecter/);
    await this.app.button(name, this.app.region("Résultats")).click();
  }

  async connect(address) {
    await this.press(/^Moteur/);
    await this.page.getByLabel("Autre adresse").fill(address);
    await this.press("Connecter");
    await this.page.keyboard.press("Escape");
  }

  async bench(...answers) {
    await this.press("Banc", "Lancer le banc", ...answers);
    await expect(this.app.button("Tout relancer")).toBeVisible();
  }

  /** Files and raw exchanges, which are fenced, are not prose. */
  async export(...names) {
    const text = String(await this.app.download(() => this.press(...names)));
    this.exported.push(...text.replace(/^(`{3,})[^]*?^\1$/gm, "").split("\n"));
    return text;
  }
}

const test = base.extend({
  async walk({ app, page, engine }, provide) {
    engine.models = ["petit", "grand"];
    const shownTexts = await watchTexts(page);
    const walk = new Walk(app);
    await provide(walk);
    await walk.menus();
    const texts = (await shownTexts()).map((text) =>
      text.replace(ORDER, "").replace(MONACO_KEYS, "").replace(CALL_ID, ""),
    );
    expect(texts.length).toBeGreaterThan(100);
    expect(withEnglish([...texts, ...walk.exported])).toEqual([]);
  },
});

test.use({ isStageInstant: true, locale: "fr-FR", viewport: { width: 1366, height: 768 } });

test("the editors, their dialogs and their faults are French", async ({ walk, app, page, folder }) => {
  const shop = folder(SHOP);
  await shop.serve();
  // The page does not hear of changes to the folder, so that one of them can conflict.
  await page.route("**/api/labs?id=folder*", (route) => route.abort());
  await app.open();
  await walk.press("Lancer");
  await walk.see("Aucun moteur ne répond");
  await walk.menus();
  await walk.visit(["Exécuter un modèle dans cette page"], "llama.cpp tourne");
  await walk.connect(await deadAddress());
  await walk.press("Lancer");
  await walk.see("Rien ne tourne");
  writeFileSync(shop.at("breve.txt"), "Devine.");
  await app.write("Prompt système de brève", "Cherche.");
  await walk.press("Garder la mienne");
  await walk.visit(["Menu de la page", "Raccourcis clavier"], "Tout arrêter");
  await walk.visit([/^Atelier/, "Partager"], "Tout l’atelier tient");
  await walk.press("Nouvel atelier");
  await app.dialog.getByRole("textbox").fill('{"a"');
  await walk.visit(["Commencer"], "Le JSON s’arrête");
  await walk.visit(["Actions sur brève", "Réglages"], "Température");
  await walk.visit(["Actions sur brève", "Renommer"], "Enregistrer");
  await walk.visit(["Actions sur brève", "Obtenir le code…", "TypeScript", "Serveur MCP"], "aucun outil à servir");
  await walk.visit([/^Le modèle ne le voit/, "Ébaucher un schéma à partir d’exemples"], "Utiliser ce schéma");

  await walk.press("Comparer", "Côte à côte", "Ajouter une partie", "Ajouter un outil");
  await walk.see("nouvel_outil");
  await walk.press("Description", "Script", "Paramètres", "Paramètre");
  await expect(page.getByLabel("Nom de paramètre 2")).toHaveValue("nom");
  await walk.press("Retirer paramètre 1", "Essayer", "Appeler");
  await walk.press("Ajouter une partie", "Ajouter des messages d’exemple", "Message de l’utilisateur", "Appel d’outil");
  await walk.press(/^Le modèle ne le voit/, "Modifier une grammaire (GBNF)");
  await app.write("Grammaire de brève", "racine ::= (");
  await walk.see("La règle s’arrête trop tôt");
  await walk.menus();
  await walk.press("Comparer", "Schéma de réponse", "Outils", "Réglages", "Cas", "Tous les cas");
  await walk.see("Comparaison des valeurs attendues");
  await page.getByLabel("entrée, cas 1").click();
  await walk.press("Tour suivant", "Messages antérieurs");
  await walk.see("Tour 2");
  await walk.menus();
  await walk.visit(["Suggérer des cas"], "Après un banc");
  await app.drop(folder({ "suite.csv": "demande,rayon\nkiwi,fruits\n" }).at("suite.csv"));
  await walk.visit([], "Que contient chaque colonne");
  await walk.press("Notes");
  await walk.visit(["Ajouter une note"], "Enregistrer");
  await walk.press("Compétences", "Ajouter une compétence", "Enregistrer");
  await walk.see("jetons à chaque tour");
  await walk.press("Fichiers", "épicerie.lab.yaml");
  await app.write("épicerie.lab.yaml", "version: [");
  await walk.see("Ce YAML est invalide");
  await page.keyboard.press("Control+f");
  await expect(page.getByPlaceholder("Rechercher").first()).toBeVisible();
});

test("a bench, its experiments, its exports and a class are French", async ({ walk, app, page, engine, folder }) => {
  engine.reply = shopkeeper;
  await folder(SHOP).serve();
  await app.open();
  await walk.connect(engine.url);
  for (const [tab, empty] of [
    ["Journal", "Aucun appel"],
    ["Carnet", "Aucun passage"],
    ["Classe", "Déposez les copies"],
  ]) {
    await walk.tab(tab);
    await walk.see(empty);
  }
  await walk.bench();
  await walk.see("Atteignez");
  await walk.menus();
  await page.locator(".grid-cell").first().click();
  for (let place = 1; place <= SHOP["cas.json"].length; place++) {
    await walk.see(`Cas ${place} sur`);
    await expect(app.button("Suivre cet essai")).toBeVisible();
    await walk.press("Cas suivant");
  }
  await walk.visit(["En faire un exemple"], "Ces messages précèdent");
  await walk.visit(["Analyse"], "Durée médiane");
  await walk.visit(["Rendre"], "Votre nom");
  expect(await walk.export("Exporter", "Rapport Markdown")).toContain("JSON dans un bloc de code");
  const recording = await app.download(() => walk.press("Exporter", "Enregistrement, à rejouer"));

  // An experiment stops at an error of the engine.
  engine.reply = (body) => (shopkeeper(body).status ? says("Non.") : shopkeeper(body));
  await walk.tab("Expériences");
  await walk.press("Lancer l’amélioration");
  await walk.see(/appels au modèle/);
  await walk.press("soignée", "Ablation", "Lancer l’ablation");
  await walk.visit([/sans elle\s: [1-9]/], "Avec elle");
  await walk.tab("Contexte");
  await walk.see("Part fixe");
  await walk.press("Banc", "Tout relancer");
  await walk.tab("Carnet");
  await walk.see("Passage 2");
  await walk.tab("Journal");
  await walk.see("Tentatives");

  await walk.tab("Classe");
  const copies = ["Anne", "Basile"].map((name) => folder(handInOf(name)).path);
  await app.drop(...copies, folder({ "abime.zip": "PK" }).at("abime.zip"));
  await walk.press("Corriger");
  await walk.see("objectif atteint");
  for (const name of ["Anne", "Basile"]) await page.getByRole("checkbox", { name }).check();
  await app.button("Côte à côte", app.region("Résultats")).click();
  await walk.visit([], "Sois précis");
  await page.getByLabel("Masquer les noms").check();
  await walk.menus();

  await walk.press("Banc", "Options");
  for (const name of [/^petit/, /^grand/]) await page.getByRole("checkbox", { name }).check();
  await page.keyboard.press("Escape");
  await walk.bench();
  await walk.see("identique à petit");
  await walk.press(/^Moteur/);
  await page.getByLabel("Rejouer un enregistrement").setInputFiles(folder({ "r.json": recording }).at("r.json"));
  await page.keyboard.press("Escape");
  await walk.press("Essai", "Lancer");
  await walk.see("via un enregistrement du");
});

test("the stage, every check, the log, a server and Present are French", async ({
  walk,
  app,
  page,
  engine,
  folder,
}) => {
  engine.api = "openai";
  engine.reply = weigher;
  await folder(SCALES).serve();
  await app.open();
  await walk.connect(engine.url);
  await walk.press("Lancer");
  await walk.see("Autoriser peser");
  await walk.press("Taper le résultat", "Autoriser");
  await walk.see("La boucle s’arrête");
  await walk.menus();
  await walk.visit(["Brut"], "indentée");
  await walk.visit(["Choix"], "Il faut un moteur");
  await walk.visit([/^Plus.*Essai de/, "Enregistrer comme cas"], "Ces champs reprennent");
  await walk.press("Modifier et relancer d’ici", "Relancer d’ici", "Autoriser", "Fermer cette bifurcation");

  await walk.press("Présenter");
  const position = page.getByLabel("Position");
  await position.fill("1");
  for (let left = Number(await position.getAttribute("max")); left > 2; left--) await walk.press("Suite →");
  await walk.see("Volets");
  await walk.menus();
  await walk.press("Réinitialiser", "Quitter");

  await walk.bench("Autoriser tous les appels");
  await walk.see("juge non vérifié");
  await walk.press("Vérifier le juge");
  await walk.see("Ce critère est-il rempli");
  await walk.press("Qu’est-ce qui ne va pas\u00a0?");
  await page.keyboard.type("trop longue\n");
  await walk.visit([/^Faire de/], "Ajouter la vérification");
  await walk.press("Banc");
  await page.locator(".grid-cell").first().click();
  for (const check of ["schéma des arguments", "texte au choix", "nombre (tour 2)"]) {
    await expect(app.region("Essai de seule")).toContainText(check);
    await walk.press("Cas suivant");
  }
  await walk.visit(["Chercher la cause"], /^(C’est l|Impossible de trancher)/);
  expect(await walk.export("Exporter", "Rapport Markdown")).toContain("mots au plus");
  // Its headers, outcomes and codes are for programs.
  expect(String(await app.download(() => walk.press("Exporter", "CSV")))).toMatch(
    /^\ufeffvariant,[^]*mot-clé\s: attendu/,
  );

  for (const [fault, status] of [
    ["503", /après 500/],
    ["Flux coupé", /^⚠\s*flux coupé/],
  ]) {
    await walk.tab("Journal");
    await walk.press(fault, "Essai");
    await page.getByLabel("Entrée", { exact: true }).fill("Bonjour");
    await walk.press("Lancer");
    await walk.tab("Journal");
    await walk.see(status);
  }
  await expect(page.getByRole("cell", { name: /flux coupé/ })).toBeInViewport({ ratio: 0.8 });

  await walk.press("Cas et fichiers");
  for (const row of [1, 2, 3]) await page.getByLabel(`entrée, cas ${row}`).click();
  await walk.see("Un juge constate que");
  await walk.press("Serveurs", "Ajouter un serveur");
  const compteur = { command: "node", args: ["compteur.mjs"], env: { API_KEY: "sésame" } };
  await app.dialog.getByLabel("Configuration").fill(JSON.stringify({ mcpServers: { compteur } }));
  await walk.press("Ajouter");
  await walk.see("Lire d’abord compteur.mjs");
  await walk.press("Approuver et lancer", "Consignes", "Ressources", "Prompts", "Trames", "stderr", "Confiance");
  await walk.see("Ce qu’il déclare");
  expect(await walk.export("Exporter en Markdown")).toContain("Fiche de confiance");
});

test("the first lesson is French from its prediction to its goal", async ({ walk, app }) => {
  await app.open();
  const learner = new Learner(app, "fr");
  await learner.begin();
  await learner.follow("calculator");
  await walk.press("Leçon suivante");
  await walk.see("Écrire un prompt");
});
