// Gitea and Syncthing.
import gitea from './gitea.mjs';
import syncthing from './syncthing.mjs';

export default [...gitea, ...syncthing];
