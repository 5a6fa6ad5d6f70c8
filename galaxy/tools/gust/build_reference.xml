<tool id="gust_build_reference" name="GUST build reference" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>from gene models and sequence, for any species</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <version_command>gust-build-reference --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        gust-build-reference
            --annotation '$annotation'
            #if $bases.source == 'cds'
                --cds '$bases.cds'
            #else
                --genome '$bases.genome'
            #end if
            --species '$species'
            #if $assembly
                --assembly '$assembly'
            #end if
            --skipped out/skipped.tsv
            @THREADS@
            --out out/reference.ref
    ]]></command>
    <inputs>
        <param argument="--annotation" type="data" format="gtf,gtf.gz,gff3,gff3.gz" label="Gene models" help="GTF or GFF3 from Ensembl, GENCODE or RefSeq."/>
        <conditional name="bases">
            <param name="source" type="select" label="Take the bases from">
                <option value="cds" selected="true">The coding sequences</option>
                <option value="genome">The genome</option>
            </param>
            <when value="cds">
                <param argument="--cds" type="data" format="fasta,fasta.gz" label="Coding sequences" help="Of the same release, such as Ensembl's cds.all.fa.gz."/>
            </when>
            <when value="genome">
                <param argument="--genome" type="data" format="fasta,fasta.gz" label="Genome"/>
            </when>
        </conditional>
        <param argument="--species" type="text" optional="false" label="Species" help="human, mouse or any other.">
            <expand macro="plain_text"/>
            <validator type="empty_field"/>
        </param>
        <param argument="--assembly" type="text" optional="true" label="Assembly" help="Such as GRCm39, if the gene models do not state it.">
            <expand macro="plain_text"/>
        </param>
    </inputs>
    <outputs>
        <expand macro="file" name="reference" file="reference.ref" format="npz" label="reference"/>
        <expand macro="table" name="skipped" label="skipped transcripts" columns="gene,transcript,reason"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="annotation" value="genes.gtf" ftype="gtf"/>
            <conditional name="bases">
                <param name="source" value="cds"/>
                <param name="cds" value="cds.fa.gz" ftype="fasta.gz"/>
            </conditional>
            <param name="species" value="cat"/>
            <param name="assembly" value="Felis_catus_9.0"/>
            <output name="reference" ftype="npz">
                <assert_contents>
                    <has_archive_member path="site_counts.npy"/>
                </assert_contents>
            </output>
            <expand macro="output_has" name="skipped" pattern="^gene\ttranscript\treason\n"/>
            <assert_stdout>
                <has_text text="2 genes (cat, Felis_catus_9.0)"/>
            </assert_stdout>
        </test>
        <test expect_num_outputs="2">
            <param name="annotation" value="genes.gtf" ftype="gtf"/>
            <conditional name="bases">
                <param name="source" value="genome"/>
                <param name="genome" value="genome.fa" ftype="fasta"/>
            </conditional>
            <param name="species" value="cat"/>
            <assert_stdout>
                <has_text text="2 genes (cat, "/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

A reference lets GUST annotate raw calls. It holds one transcript for each protein-coding gene, with
its exons and bases; a mammal's is about 40 MB. Build one if your assembly is not installed in this
Galaxy, and give it to *GUST run* as the reference from the history.

For Ensembl, take the GTF and the ``cds.all`` FASTA of one release, such as::

    Felis_catus.Felis_catus_9.0.112.gtf.gz
    Felis_catus.Felis_catus_9.0.cds.all.fa.gz

Each gene takes its MANE Select or canonical transcript, or else the best one that is whole. The table
of *skipped transcripts* gives each unusable one's *gene*, *transcript* and *reason*. The tool stops if
the two files seem to be of different assemblies. Only the standard genetic code is used.
    ]]></help>
    <expand macro="citations"/>
</tool>
