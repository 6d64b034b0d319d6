chercher:
  name: trouver_id
  description: Trouve l’id d’un livre d’après son titre. À appeler toujours en premier, car les autres outils ont besoin de l’id.
  parameters: { texte: Le titre du livre et rien d’autre }
lire_fiche:
  hidden: true
sortie:
  name: preter_livre
  description: Prête un livre à un lecteur qui l’emprunte ou l’emporte. Appelle d’abord trouver_id.
  parameters: { id: L’id donné par trouver_id. Ne le devine jamais, lecteur: Le nom du lecteur }
entree:
  name: rendre_livre
  description: Enregistre qu’un livre a été rapporté ou rendu. Appelle d’abord trouver_id.
  parameters: { id: L’id donné par trouver_id. Ne le devine jamais }
prolonger:
  description: Donne à un lecteur deux semaines de plus pour un livre qu’il a déjà. Appelle d’abord trouver_id.
  parameters: { id: L’id donné par trouver_id. Ne le devine jamais }
