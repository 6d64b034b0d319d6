chercher:
  hidden: true
lire_fiche:
  hidden: true
sortie:
  name: preter_livre
  description: Prête un livre à un lecteur. À utiliser quand quelqu’un emprunte ou emporte un livre.
  parameters: { titre: Le titre du livre, lecteur: Le nom de la personne qui l’emprunte }
entree:
  name: rendre_livre
  description: Enregistre un retour. À utiliser quand un livre est revenu, rendu ou rapporté.
  parameters: { titre: Le titre du livre }
modifier:
  name: prolonger_pret
  description: Renouvelle un prêt pour deux semaines. À utiliser quand quelqu’un a besoin de plus de temps.
  parameters: { titre: Le titre du livre }
